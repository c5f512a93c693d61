#include "core/io/process.h"

#include <unistd.h>

#include <csignal>

namespace weighbridge {
namespace {

std::atomic<Progress*> stoppedBySignals = nullptr;

void stopOnSignal(int number) {
  if (Progress* progress = stoppedBySignals) progress->stop();
  std::signal(number, SIG_DFL);
}

}  // namespace

StopOnSignals::StopOnSignals(Progress& progress) {
  stoppedBySignals = &progress;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // nohup and background jobs ask for these to be ignored.
    if (std::signal(number, stopOnSignal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  // A limit on file size then fails the write, which is reported.
  std::signal(SIGXFSZ, SIG_IGN);
}

StopOnSignals::~StopOnSignals() {
  stoppedBySignals = nullptr;
}

bool stderrIsTerminal() {
  return ::isatty(STDERR_FILENO) != 0;
}

}  // namespace weighbridge
