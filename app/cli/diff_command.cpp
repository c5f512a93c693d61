#include "app/cli/edit_options.h"
#include "app/cli/report.h"
#include "app/cli/table.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/compare/comparison.h"
#include "core/formats/open.h"

namespace weighbridge::cli {
namespace {

Json diffRow(const Comparison& comparison, const ComparedPair& pair) {
  const auto& difference = pair.difference;
  Json row;
  row["name"] = comparison.nameOf(pair);
  row["name_b"] = comparison.entryB(pair) ? Json(comparison.entryB(pair)->name) : Json();
  row["status"] = nameOf(pair.status);
  row["changed"] = difference ? Json(difference->changed) : Json();
  row["max_abs"] = difference ? Json(static_cast<double>(difference->maxAbs)) : Json();
  row["l2"] = difference ? Json(difference->l2()) : Json();
  row["relative_l2"] = difference ? Json(difference->relativeL2()) : Json();
  row["cosine"] = difference ? Json(difference->cosine()) : Json();
  if (!pair.problem.empty()) row["problem"] = pair.problem;
  return row;
}

void printDiffText(const Comparison& comparison) {
  constexpr Table::Align kRight = Table::Align::Right;
  Table table({{"Name"}, {"Change", kRight}, {"Max |b-a|", kRight}, {"Cosine", kRight}, {"What happened"}});
  for (const ComparedPair& pair : comparison.pairs) {
    if (pair.status == Status::Same) continue;
    const bool measured = pair.status == Status::Changed && pair.difference;
    const Difference difference = pair.difference.value_or(Difference());
    table.addRow({comparison.nameOf(pair),
                  measured && std::isfinite(difference.relativeL2()) ? formatChange(difference.relativeL2()) : "",
                  measured ? formatValue(static_cast<double>(difference.maxAbs)) : "",
                  measured && !std::isnan(difference.cosine()) ? fmt::format("{:.6f}", difference.cosine()) : "",
                  comparison.describe(pair)});
  }
  table.print();
  if (comparison.countOf(Status::Same) < std::ssize(comparison.pairs)) printLine();
  const std::string details = comparison.details();
  printLine(comparison.headline() + (details.empty() ? "" : " " + details));
}

ExitCode runDiff(const Invocation& invocation, Progress& progress) {
  const CompareOptions options{{invocation.number("--atol", 0).value_or(0), invocation.number("--rtol", 0).value_or(0)},
                               invocation.has("--structure")};
  const Checkpoint a = openEdited(invocation, "A", progress);
  const Checkpoint b = openCheckpoint(*invocation.text("B"));
  const Comparison comparison = compare(a, b, options, progress);
  Findings findings = a.findings();
  std::ranges::copy(b.findings(), std::back_inserter(findings));
  if (invocation.has("--json")) {
    JsonReport report;
    report.add("summary", comparison.headline());
    report.addRows("tensors", std::ssize(comparison.pairs),
                   [&](int64_t i) { return diffRow(comparison, comparison.pairs[i]); });
    report.add("findings", findingsToJson(findings));
    report.finish();
  } else {
    printDiffText(comparison);
    if (options.structureOnly) printLine("Values were not compared.");
    printFindings(findings);
  }
  return foundIf(comparison.countOf(Status::Same) < std::ssize(comparison.pairs) || hasUnreadablePart(a) ||
                 hasUnreadablePart(b));
}

}  // namespace

const Command& diffCommand() {
  static const Command kCommand{
      "diff",
      "Show what changed from A to B, largest relative change first",
      {{"A", "", "The checkpoint before"},
       {"B", "", "The checkpoint after"},
       {"--atol", "X", "An element has changed where |a-b| > atol + rtol·|b|; both default to 0"},
       {"--rtol", "X", "See --atol"},
       {"--structure", "", "Compare names, shapes and types only"}},
      runDiff};
  return kCommand;
}

}  // namespace weighbridge::cli
