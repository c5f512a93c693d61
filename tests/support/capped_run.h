#pragma once

#include "tests/support/fixtures.h"

namespace weighbridge::test {

/// AddressSanitizer reserves terabytes and is many times slower, so under it nothing is capped but open files.
bool isSanitized();

struct CappedRun {
  /// -1 if a signal ended it, as the cap on time does.
  int exitCode;
  /// The start of what it printed, on either stream.
  std::string output;
  int64_t peakMegabytes;
};

/// Runs weighbridge-cli with ten seconds of CPU time, 1,024 open files, and room to allocate twice `megabytes`.
CappedRun runCapped(const Names& arguments, int64_t megabytes);

}  // namespace weighbridge::test
