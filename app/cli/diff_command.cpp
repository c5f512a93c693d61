#include "app/cli/edit_options.h"
#include "app/cli/report.h"
#include "app/cli/table.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/compare/story.h"
#include "core/formats/open.h"
#include "core/io/parallel.h"

namespace weighbridge::cli {
namespace {

JsonRow& addMeasures(const Difference& difference, JsonRow& row) {
  return row.add("changed", difference.changed)
      .add("max_abs", static_cast<double>(difference.maxAbs))
      .add("l2", difference.l2())
      .add("relative_l2", difference.relativeL2())
      .add("cosine", difference.cosine());
}

JsonRow diffRow(const Comparison& comparison, const ComparedPair& pair) {
  const bool isReshaped = pair.status == Status::Reshaped;
  JsonRow row;
  row.add("name", comparison.nameOf(pair));
  comparison.entryB(pair) ? row.add("name_b", comparison.entryB(pair)->name) : row.add("name_b", nullptr);
  row.add("status", nameOf(pair.status));
  if (pair.difference && !isReshaped) {
    addMeasures(*pair.difference, row);
  } else {
    row.addNulls({"changed", "max_abs", "l2", "relative_l2", "cosine"});
  }
  if (JsonRow shared; isReshaped && pair.difference) row.add("shared_rows", addMeasures(*pair.difference, shared));
  if (pair.explanation) {
    row.add("explanation", JsonRow().add("kind", pair.explanation->kind).add("text", pair.explanation->text));
  } else {
    row.add("explanation", nullptr);
  }
  if (!pair.remark.empty()) row.add("remark", pair.remark);
  return row;
}

JsonRow settingRow(const SettingChange& change) {
  return JsonRow().add("source", change.source).add("key", change.key).add("a", change.a).add("b", change.b);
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

/// At the same time, since a long header takes one core a while.
std::array<Checkpoint, 2> openBoth(const Invocation& invocation, Progress& progress) {
  std::array<Checkpoint, 2> sides;
  parallelFor(2, [&](int64_t side) {
    sides[side] = side == 0 ? openEdited(invocation, "A", progress) : openCheckpoint(*invocation.text("B"));
    sides[side].naturalOrder();
  });
  return sides;
}

ExitCode runDiff(const Invocation& invocation, Progress& progress) {
  const CompareOptions options{{invocation.number("--atol", 0).value_or(0), invocation.number("--rtol", 0).value_or(0)},
                               invocation.has("--structure")};
  const std::array<Checkpoint, 2> sides = openBoth(invocation, progress);
  const auto& [a, b] = sides;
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
    report.addFindings(findings);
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
