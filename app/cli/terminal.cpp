#include "app/cli/terminal.h"

#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <ranges>

#include "core/base/text.h"

namespace weighbridge::cli {
namespace {

std::mutex terminalMutex;
bool progressIsShown = false;
bool outputHasBegun = false;

void endProgress() {
  const std::scoped_lock lock(terminalMutex);
  outputHasBegun = true;
  if (std::exchange(progressIsShown, false)) std::fputs("\r\x1b[K", stderr);
}

void showProgress(const std::stop_token& stop, const Progress& progress) {
  std::unique_lock lock(terminalMutex);
  std::condition_variable_any wake;
  while (!wake.wait_for(lock, stop, std::chrono::milliseconds(250),
                        [&] { return stop.stop_requested() || outputHasBegun; })) {
    if (progress.total() == 0) continue;
    fmt::print(stderr, "\r\x1b[K{} of {}", formatBytes(progress.done()), formatBytes(progress.total()));
    progressIsShown = true;
  }
}

}  // namespace

void print(std::string_view text) {
  endProgress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) throw Error("Cannot write the output.");
}

void printLine(std::string_view text) {
  print(escapeControls(text) + "\n");
}

void printProblem(std::string_view text) {
  endProgress();
  std::fflush(stdout);
  for (const auto line : std::views::split(text, '\n')) {
    std::fputs((escapeControls({line.begin(), line.end()}) + "\n").c_str(), stderr);
  }
}

Supervisor::Supervisor(Progress& progress) : signals_(progress) {
  if (stderrIsTerminal()) display_ = std::jthread(showProgress, std::cref(progress));
}

Supervisor::~Supervisor() {
  endProgress();
}

}  // namespace weighbridge::cli
