#include "app/cli/edit_options.h"
#include "app/cli/report.h"
#include "app/cli/table.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/compare/story.h"
#include "core/formats/open.h"

namespace weighbridge::cli {
namespace {

void addMeasures(const std::optional<Difference>& difference, Json& row) {
  row["changed"] = difference ? Json(difference->changed) : Json();
  row["max_abs"] = difference ? Json(static_cast<double>(difference->maxAbs)) : Json();
  row["l2"] = difference ? Json(difference->l2()) : Json();
  row["relative_l2"] = difference ? Json(difference->relativeL2()) : Json();
  row["cosine"] = difference ? Json(difference->cosine()) : Json();
}

Json diffRow(const Comparison& comparison, const ComparedPair& pair) {
  const bool isReshaped = pair.status == Status::Reshaped;
  Json row;
  row["name"] = comparison.nameOf(pair);
  row["name_b"] = comparison.entryB(pair) ? Json(comparison.entryB(pair)->name) : Json();
  row["status"] = nameOf(pair.status);
  addMeasures(isReshaped ? std::nullopt : pair.difference, row);
  if (isReshaped && pair.difference) addMeasures(pair.difference, row["shared_rows"]);
  row["explanation"] =
      pair.explanation ? Json{{"kind", pair.explanation->kind}, {"text", pair.explanation->text}} : Json();
  if (!pair.remark.empty()) row["remark"] = pair.remark;
  return row;
}

Json settingRow(const SettingChange& change) {
  return {{"source", change.source},
          {"key", change.key},
          {"a", change.a ? Json(*change.a) : Json()},
          {"b", change.b ? Json(*change.b) : Json()}};
}

void printSettings(const std::vector<SettingChange>& changes) {
  if (changes.empty()) return;
  Table table({{"Setting"}, {"A"}, {"B"}});
  const auto shortened = [](const std::optional<std::string>& value) {
    return fmt::format("{:.40}", value.value_or("(none)"));
  };
  for (const SettingChange& change : changes)
    table.addRow({change.source + ": " + change.key, shortened(change.a), shortened(change.b)});
  table.print();
  printLine();
}

void printDiffText(const Comparison& comparison) {
  constexpr Table::Align kRight = Table::Align::Right;
  Table table({{"Name"}, {"Change", kRight}, {"Max |b-a|", kRight}, {"Cosine", kRight}, {"What happened"}});
  for (const ComparedPair& pair : comparison.pairs) {
    if (pair.status == Status::Same) continue;
    const bool measured = pair.difference && pair.difference->changed > 0;
    const Difference difference = pair.difference.value_or(Difference());
    table.addRow({comparison.nameOf(pair),
                  measured && std::isfinite(difference.relativeL2()) ? formatChange(difference.relativeL2()) : "",
                  measured ? formatValue(static_cast<double>(difference.maxAbs)) : "",
                  measured && !std::isnan(difference.cosine()) ? fmt::format("{:.6f}", difference.cosine()) : "",
                  describePair(comparison, pair)});
  }
  table.print();
  if (comparison.countOf(Status::Same) < std::ssize(comparison.pairs)) printLine();
  printSettings(settingChanges(comparison.a, comparison.b));
  printLine(storyOf(comparison).text());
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
    report.add("summary", storyOf(comparison).text());
    report.addRows("tensors", std::ssize(comparison.pairs),
                   [&](int64_t i) { return diffRow(comparison, comparison.pairs[i]); });
    const std::vector<SettingChange> settings = settingChanges(a, b);
    report.addRows("settings", std::ssize(settings), [&](int64_t i) { return settingRow(settings[i]); });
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
