#include "app/cli/report.h"

#include <cmath>
#include <unordered_set>

#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace weighbridge::cli {

void JsonReport::beginMember(std::string_view key) {
  print(fmt::format("{}\n  \"{}\": ", std::exchange(isEmpty_, false) ? "{" : ",", key));
}

void JsonReport::add(std::string_view key, const Json& value) {
  beginMember(key);
  print(dumpJson(value));
}

void JsonReport::addRows(std::string_view key, int64_t count, const std::function<Json(int64_t)>& row) {
  beginMember(key);
  for (int64_t i = 0; i < count; ++i) print((i == 0 ? "[\n    " : ",\n    ") + dumpJson(row(i)));
  print(count == 0 ? "[]" : "\n  ]");
}

void JsonReport::addMetadata(std::string_view key, const Metadata& metadata) {
  beginMember(key);
  std::unordered_set<std::string_view> seen;
  for (const MetadataEntry& entry : metadata) {
    if (!seen.insert(entry.key).second) continue;
    print(fmt::format("{}\n    {}: {}", seen.size() == 1 ? "{" : ",", dumpJson(entry.key), dumpJson(*entry.value)));
  }
  print(seen.empty() ? "{}" : "\n  }");
}

void JsonReport::finish() const {
  print(isEmpty_ ? "{}\n" : "\n}\n");
}

Json textOrNull(std::string_view text) {
  return text.empty() ? Json() : Json(text);
}

Json valueToJson(long double value, DType dtype) {
  if (std::isnan(value) || info(dtype).kind != DTypeKind::Integer) return static_cast<double>(value);
  return value < 0 ? Json(static_cast<int64_t>(value)) : Json(static_cast<uint64_t>(value));
}

Json findingsToJson(const Findings& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    list.push_back({{"severity", nameOf(finding.severity)},
                    {"code", finding.code},
                    {"message", finding.message},
                    {"tensor", textOrNull(finding.tensor)},
                    {"file", textOrNull(finding.file)}});
    if (finding.index) list.back()["index"] = *finding.index;
  }
  return list;
}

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
                     formatCount(totals.parameters), formatBytes(totals.bytes));
}

bool hasUnreadablePart(const Checkpoint& checkpoint) {
  return !checkpoint.origin().incomplete.empty() ||
         std::ranges::any_of(checkpoint.entries(), [](const Entry& entry) { return !entry.tensor->problem().empty(); });
}

}  // namespace weighbridge::cli
