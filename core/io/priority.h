#pragma once

namespace weighbridge {

/// Lets the program's other threads have a core first. Threads that the caller starts afterwards, such as the workers
/// of `parallelFor`, give way too. A second call on one thread does nothing.
void giveWayToOtherThreads();

}  // namespace weighbridge
