#include "core/io/allocator.h"

#include <malloc.h>

namespace weighbridge {

void tuneAllocatorForWindow() {
  constexpr int kMoreThanThereAreThreads = 256;
  mallopt(M_ARENA_MAX, kMoreThanThereAreThreads);
  constexpr int kLargeBlock = 4 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargeBlock);
  mallopt(M_TRIM_THRESHOLD, kLargeBlock);
}

void returnFreedMemory() {
  malloc_trim(0);
}

}  // namespace weighbridge
