#include "core/io/freed_memory.h"

#include <malloc.h>

namespace weighbridge {

void returnFreedMemory() {
  malloc_trim(0);
}

}  // namespace weighbridge
