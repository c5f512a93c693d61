#pragma once

#include <cstdint>
#include <functional>

namespace weighbridge {

/// One per core, up to a number that keeps all their buffers together under the memory budget.
int workerCount();

/// Runs `task(0)` to `task(count - 1)` on all cores, starting them in order. Calls may nest: idle workers join the
/// inner loops. After a task throws, no more are started and the first exception is rethrown.
void parallelFor(int64_t count, const std::function<void(int64_t)>& task);

}  // namespace weighbridge
