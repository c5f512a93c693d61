#pragma once

#include <atomic>
#include <cstdint>

#include "core/base/error.h"

namespace weighbridge {

/// Shared by a job's threads, which count bytes in it, and whoever watches or stops the job.
/// Functions over one tensor only advance; whoever knows the whole job says what to expect.
class Progress {
 public:
  void expect(int64_t bytes) { total_ += bytes; }
  void advance(int64_t bytes) {
    done_.fetch_add(bytes, std::memory_order_relaxed);
    throwIfStopped();
  }
  void throwIfStopped() const {
    if (stopped()) throw Cancelled();
  }

  /// Safe in a signal handler.
  void stop() { stopped_ = true; }
  bool stopped() const { return stopped_.load(std::memory_order_relaxed); }
  int64_t done() const { return done_; }
  int64_t total() const { return total_; }

 private:
  std::atomic<int64_t> done_ = 0;
  std::atomic<int64_t> total_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace weighbridge
