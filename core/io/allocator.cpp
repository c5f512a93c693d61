#include "core/io/allocator.h"

#include <malloc.h>

namespace weighbridge {

void giveEachThreadItsOwnHeap() {
  constexpr int kMoreThanThereAreThreads = 256;
  mallopt(M_ARENA_MAX, kMoreThanThereAreThreads);
}

void returnFreedMemory() {
  malloc_trim(0);
}

}  // namespace weighbridge
