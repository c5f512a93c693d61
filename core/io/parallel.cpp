#include "core/io/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>

namespace weighbridge {

int workerCount() {
  constexpr int kMaxWorkers = 16;
  static const int kCount = std::min(tbb::info::default_concurrency(), kMaxWorkers);
  return kCount;
}

void parallelFor(int64_t count, const std::function<void(int64_t)>& task) {
  if (count == 0) return;
  if (count == 1) return task(0);
  std::atomic<int64_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  const auto work = [&](int64_t /*worker*/) {
    // An exception that reached TBB would silently cut short other loops nested in the same outer one.
    try {
      for (int64_t index = next++; index < count; index = next++) task(index);
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  };
  // Isolation stops a thread that waits here from starting an outer task on top of the buffers it holds.
  const auto run = [&] {
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(int64_t{0}, std::min<int64_t>(count, workerCount()), work, tbb::simple_partitioner());
    });
  };
  if (tbb::this_task_arena::max_concurrency() > workerCount()) {
    tbb::task_arena(workerCount()).execute(run);
  } else {
    run();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace weighbridge
