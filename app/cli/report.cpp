#include "app/cli/report.h"

#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace weighbridge::cli {

void printFindings(const Findings& findings) {
  if (!findings.empty()) printLine();
  for (const Finding& finding : findings) {
    const bool isNamed = finding.tensor.empty() || finding.message.find(inQuotes(finding.tensor)) != std::string::npos;
    printLine(fmt::format("{}: {}{}", nameOf(finding.severity), isNamed ? "" : finding.tensor + ": ", finding.message));
  }
}

std::string describeTotals(const Totals& totals) {
  return fmt::format("{}{}, {} parameters, {}", counted(totals.tensors, "tensor"),
                     totals.aliases > 0 ? fmt::format(" ({} tied)", formatExact(totals.aliases)) : "",
                     totals.parametersText(), totals.bytesText());
}

bool hasUnreadablePart(const Checkpoint& checkpoint) {
  return !checkpoint.origin().incomplete.empty() ||
         std::ranges::any_of(checkpoint.entries(), [](const Entry& entry) { return !entry.tensor->problem().empty(); });
}

}  // namespace weighbridge::cli
