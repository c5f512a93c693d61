#include "core/io/priority.h"

#include <unistd.h>

namespace weighbridge {

void giveWayToOtherThreads() {
  // A tenth of an ordinary thread's share. On Linux this concerns the calling thread alone.
  constexpr int kNiceness = 10;
  [[maybe_unused]] thread_local const int kResult = ::nice(kNiceness);
}

}  // namespace weighbridge
