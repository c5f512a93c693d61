#include "app/cli/edit_options.h"
#include "app/cli/report.h"
#include "app/cli/terminal.h"
#include "core/analysis/checks.h"
#include "core/base/text.h"
#include "core/edit/fit.h"
#include "core/formats/open.h"

namespace weighbridge::cli {
namespace {

ExitCode runCheck(const Invocation& invocation, Progress& progress) {
  const Checkpoint checkpoint = openEdited(invocation, "PATH", progress);
  std::optional<Fit> fit;
  if (const auto reference = invocation.text("--against")) fit.emplace(checkpoint, openCheckpoint(*reference));
  Findings findings = checkEverything(checkpoint, progress);
  if (fit) {
    std::ranges::move(fit->findings(), std::back_inserter(findings));
    std::ranges::stable_sort(findings, {}, &Finding::severity);
  }
  const int64_t errors = countOf(findings, Severity::Error);
  if (invocation.has("--json")) {
    JsonReport report;
    report.addFindings(findings);
    if (fit) {
      report.add("missing", fit->namesOf(FitStatus::Missing));
      report.add("unexpected", fit->namesOf(FitStatus::Unexpected));
      report.add("mismatched", fit->namesOf(FitStatus::Mismatched));
    }
    report.finish();
  } else {
    printLine(fmt::format("{}: {}", checkpoint.origin().title, describeTotals(checkpoint.totals())));
    printFindings(findings);
    printLine();
    if (fit) {
      printLine(fmt::format("Against {}: {} fit, {} missing, {} unexpected, {} of the wrong shape",
                            fit->reference.origin().title, fit->countOf(FitStatus::Fits),
                            fit->countOf(FitStatus::Missing), fit->countOf(FitStatus::Unexpected),
                            fit->countOf(FitStatus::Mismatched)));
    }
    printLine(fmt::format("{}, {}, {}", counted(errors, "error"),
                          counted(countOf(findings, Severity::Warning), "warning"),
                          counted(countOf(findings, Severity::Note), "note")));
  }
  return foundIf(errors > 0 || hasUnreadablePart(checkpoint));
}

}  // namespace

const Command& checkCommand() {
  static const Command kCommand{
      "check",
      "Look for damage, NaN, dead weights and a config that contradicts the tensors",
      {{"PATH", "", "A weight file, a shard index or a model folder"},
       {"--against", "REFERENCE", "Also say what would fail to load into a model like this one"}},
      runCheck};
  return kCommand;
}

}  // namespace weighbridge::cli
