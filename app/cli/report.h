#pragma once

#include "app/cli/command.h"
#include "app/cli/json_report.h"

// What the commands' reports have in common.
namespace weighbridge::cli {

void printFindings(const Findings& findings);
/// "201 tensors (1 tied), 1.03 B parameters, 1.93 GiB"
std::string describeTotals(const Totals& totals);
/// Whether a part of it could not be read, going by the headers.
bool hasUnreadablePart(const Checkpoint& checkpoint);

inline ExitCode foundIf(bool found) {
  return found ? ExitCode::Found : ExitCode::NothingFound;
}

}  // namespace weighbridge::cli
