#pragma once

#include <string_view>
#include <thread>

#include "core/io/process.h"

namespace weighbridge::cli {

/// To stdout, as it is. Throws if it cannot be written.
void print(std::string_view text);
/// One line to stdout, with control characters spelled out.
void printLine(std::string_view text = {});
/// To stderr; line breaks are kept and other control characters spelled out.
void printProblem(std::string_view text);

/// While it lives, shows the progress on stderr if that is a terminal, and turns SIGINT and SIGTERM into a stop.
class Supervisor {
 public:
  explicit Supervisor(Progress& progress);
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

 private:
  StopOnSignals signals_;
  std::jthread display_;
};

}  // namespace weighbridge::cli
