#include "app/cli/edit_options.h"
#include "app/cli/lora_report.h"
#include "app/cli/report.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/edit/accounting.h"
#include "core/edit/rounding.h"
#include "core/export/run_export.h"
#include "core/formats/open.h"

namespace weighbridge::cli {
namespace {

ExportOptions exportOptionsOf(const Invocation& invocation) {
  ExportOptions options{.target = *invocation.text("OUT"), .replace = invocation.has("--force")};
  const std::string ties = lowercase(invocation.text("--ties").value_or("once"));
  if (ties != "once" && ties != "copy") throw Error("--ties takes 'once' or 'copy', not {}.", inQuotes(ties));
  options.ties = ties == "once" ? TieMode::Once : TieMode::Copy;
  if (const auto size = invocation.text("--max-shard-size")) options.maxShardBytes = parseByteSize(*size);
  return options;
}

ExitCode runConvert(const Invocation& invocation, Progress& progress) {
  const ExportOptions options = exportOptionsOf(invocation);
  const bool dryRun = invocation.has("--dry-run");
  const Checkpoint source = openCheckpoint(*invocation.text("IN"));
  const Checkpoint checkpoint = applyEdits(invocation, source, progress);
  const ExportPlan plan = planExport(checkpoint, options);
  if (const std::string refusal = plan.refusal(); !refusal.empty()) throw Error("{}", refusal);
  // Before the export, which may replace the files that the audit reads.
  const LoraReport lora(checkpoint, invocation, progress);
  const Findings findings = lora.withAdvice(plan.findings);
  const auto verify = [&](const Path& staged) {
    if (invocation.has("--verify")) verifyWritten(checkpoint, staged, progress);
  };
  dryRun ? settleValues(checkpoint, progress) : runExport(plan, progress, verify);

  std::vector<std::string> outputs;
  for (const Path& path : plan.outputs()) outputs.push_back(path.string());
  std::vector<std::string> dropped;
  std::ranges::transform(checkpoint.parts().dropped, std::back_inserter(dropped), &DroppedEntry::name);
  const Accounting accounting(source, checkpoint, plan.totals);
  if (invocation.has("--json")) {
    JsonReport report;
    report.add("written", dryRun ? Json::array() : Json(outputs));
    if (dryRun) report.add("would_write", outputs);
    report.add("dropped", dropped);
    report.add("accounting", {{"opened", accounting.opened},
                              {"added", accounting.added},
                              {"written", accounting.written},
                              {"tied", accounting.tied},
                              {"merged", accounting.merged},
                              {"dropped", accounting.dropped}});
    report.addFindings(findings);
    lora.addTo(report);
    report.finish();
  } else {
    printLine(fmt::format("{} {}:", dryRun ? "Would write" : "Wrote", describeTotals(plan.totals)));
    for (const std::string& path : outputs) printLine("  " + path);
    printLine(accounting.headline() + ".");
    for (const std::string& line : accounting.drops()) printLine(line);
    if (invocation.has("--verify") && !dryRun) printLine("Verified: every byte was read back and matches.");
    lora.print();
    printFindings(findings);
  }
  return ExitCode::NothingFound;
}

}  // namespace

const Command& convertCommand() {
  static const Command kCommand{
      "convert",
      "Write the edited checkpoint, all or nothing",
      {{"IN", "", "A weight file, a shard index or a model folder"},
       {"OUT", "", "A file, whose extension picks the format, or a Hugging Face folder"},
       {"--force", "", "Replace an existing OUT once the new one is complete"},
       {"--dry-run", "", "Say what would be written, and write nothing"},
       {"--verify", "", "Read the output back and compare every byte, before it is put in place"},
       {"--ties", "once|copy", "Store a tied tensor once (default), or a copy for each name"},
       {"--max-shard-size", "SIZE", "The largest shard of a folder (default 5GB)"}},
      runConvert};
  return kCommand;
}

}  // namespace weighbridge::cli
