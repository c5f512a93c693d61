#include "app/cli/lora_report.h"

#include <map>

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/edit/lora/overview.h"

namespace weighbridge::cli {

LoraReport::LoraReport(const Checkpoint& checkpoint, const Invocation& invocation, Progress& progress)
    : coverage_(invocation.has("--json") ? lora::Coverage::EveryElement : lora::Coverage::SomeRows),
      audit_(lora::listMerges(checkpoint)) {
  lora::measureAudit(audit_, coverage_, progress);
}

Findings LoraReport::withAdvice(Findings findings) const {
  std::ranges::move(lora::adviceOn(audit_, coverage_), std::back_inserter(findings));
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

void LoraReport::addTo(JsonReport& report) const {
  report.addRows("lora", std::ssize(audit_), [this](int64_t i) {
    const lora::AuditRow& row = audit_[i];
    const lora::MergeRecord& record = *row.record;
    return JsonRow()
        .add("target", record.target)
        .add("written_as", row.writtenAs)
        .add("adapter", record.adapter)
        .addUnlessEmpty("kind", record.kind)
        .add("rank", record.rank)
        .add("scale", record.scale.value)
        .add("scale_from", record.scale.from)
        .add("relative_l2", row.relativeSize())
        .add("lost_fraction", row.lostFraction());
  });
}

void LoraReport::print() const {
  std::map<std::string, lora::Audit> byAdapter;
  for (const lora::AuditRow& row : audit_) byAdapter[row.record->adapter].push_back(row);
  for (const auto& [adapter, rows] : byAdapter) {
    std::vector<int64_t> ranks;
    std::vector<lora::Scale> scales;
    for (const lora::AuditRow& row : rows) {
      ranks.push_back(row.record->rank);
      scales.push_back(row.record->scale);
    }
    printLine(fmt::format("Merged {}: {} · {}", inQuotes(adapter), counted(std::ssize(rows), "module"),
                          lora::describeScales(ranks, scales)));
  }
  if (lora::lostFraction(audit_) < 0.001) return;
  printLine(fmt::format("Rounding leaves about {} of the updated elements unchanged; --json audits each module.",
                        formatShare(lora::lostFraction(audit_))));
}

}  // namespace weighbridge::cli
