#pragma once

#include "core/base/progress.h"

// What a command-line program asks of the system.
namespace weighbridge {

/// While it lives, SIGINT, SIGTERM and SIGHUP stop the job, and a second one ends the process. There is one at a time.
class StopOnSignals {
 public:
  explicit StopOnSignals(Progress& progress);
  ~StopOnSignals();
  StopOnSignals(const StopOnSignals&) = delete;
  StopOnSignals& operator=(const StopOnSignals&) = delete;
};

bool stderrIsTerminal();

}  // namespace weighbridge
