#include "app/cli/edit_options.h"
#include "app/cli/report.h"
#include "app/cli/terminal.h"
#include "core/analysis/checks.h"
#include "core/base/text.h"

namespace weighbridge::cli {
namespace {

ExitCode runCheck(const Invocation& invocation, Progress& progress) {
  const Checkpoint checkpoint = openEdited(invocation, "PATH", progress);
  const Findings findings = checkEverything(checkpoint, progress);
  const int64_t errors = countOf(findings, Severity::Error);
  if (invocation.has("--json")) {
    JsonReport report;
    report.add("findings", findingsToJson(findings));
    report.finish();
  } else {
    printLine(fmt::format("{}: {}", checkpoint.origin().title, describeTotals(checkpoint.totals())));
    printFindings(findings);
    printLine();
    printLine(fmt::format("{}, {}, {}", counted(errors, "error"),
                          counted(countOf(findings, Severity::Warning), "warning"),
                          counted(countOf(findings, Severity::Note), "note")));
  }
  return foundIf(errors > 0 || hasUnreadablePart(checkpoint));
}

}  // namespace

const Command& checkCommand() {
  static const Command kCommand{"check",
                                "Look for damage, NaN, dead weights and a config that contradicts the tensors",
                                {{"PATH", "", "A weight file, a shard index or a model folder"}},
                                runCheck};
  return kCommand;
}

}  // namespace weighbridge::cli
