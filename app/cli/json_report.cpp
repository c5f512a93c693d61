#include "app/cli/json_report.h"

#include <fmt/compile.h>

#include <cmath>
#include <unordered_set>

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/io/parallel.h"

namespace weighbridge::cli {
namespace {

/// JSON allows some controls as they are. Their escapes mean the same, and do nothing to a terminal.
std::string printableJson(const Json& value) {
  return escapeControls(dumpJson(value));
}

}  // namespace

JsonRow& JsonRow::addUnlessEmpty(std::string_view key, std::string_view text) {
  return text.empty() ? add(key, nullptr) : add(key, text);
}

JsonRow& JsonRow::addNulls(std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) add(key, nullptr);
  return *this;
}

JsonRow& JsonRow::addFormatted(std::string_view key, std::string_view json) {
  addKey(key);
  members_ += json;
  return *this;
}

void JsonRow::appendTo(std::string& out) const {
  out.append("{").append(members_).append("}");
}

void JsonRow::addKey(std::string_view key) {
  constexpr size_t kUsualLength = 400;
  members_.empty() ? members_.reserve(kUsualLength) : members_.push_back(',');
  members_.append("\"").append(key).append("\":");
}

void JsonRow::append(std::nullptr_t) {
  members_ += "null";
}

void JsonRow::append(double number) {
  if (!std::isfinite(number)) return append(nullptr);
  std::array<char, 32> digits{};
  const std::string_view text(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  members_ += text;
  // Readers such as Python's tell floats from integers by their spelling.
  if (std::ranges::none_of(text, [](char c) { return c == '.' || c == 'e'; })) members_ += ".0";
}

void JsonRow::append(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
    members_.append("\"").append(text).append("\"");
  } else {
    members_ += printableJson(text);
  }
}

void JsonReport::beginMember(std::string_view key) {
  print(fmt::format("{}\n  \"{}\": ", std::exchange(isEmpty_, false) ? "{" : ",", key));
}

void JsonReport::add(std::string_view key, const Json& value) {
  beginMember(key);
  print(printableJson(value));
}

void JsonReport::addRows(std::string_view key, int64_t count, const std::function<JsonRow(int64_t)>& row) {
  constexpr int64_t kPieceBytes = 32 << 10;
  beginMember(key);
  std::vector<std::string> pieces(4L * workerCount());
  for (int64_t first = 0, rowsInPiece = 1; first < count;) {
    parallelFor(std::ssize(pieces), [&](int64_t piece) {
      std::string text;
      const int64_t start = first + piece * rowsInPiece;
      for (int64_t i = start; i < std::min(count, start + rowsInPiece); ++i) {
        row(i).appendTo(text.append(i == 0 ? "[\n    " : ",\n    "));
      }
      pieces[piece] = std::move(text);
    });
    std::ranges::for_each(pieces, print);
    first += std::ssize(pieces) * rowsInPiece;
    // A row with a histogram can be thousands of times as long as one without.
    const int64_t longest = std::ssize(*std::ranges::max_element(pieces, {}, &std::string::size));
    rowsInPiece = 1 + kPieceBytes * rowsInPiece / longest;
  }
  print(count == 0 ? "[]" : "\n  ]");
}

void JsonReport::addFindings(const Findings& findings) {
  addRows("findings", std::ssize(findings), [&](int64_t i) {
    const Finding& finding = findings[i];
    JsonRow row;
    row.add("severity", nameOf(finding.severity)).add("code", finding.code).add("message", finding.message);
    row.addUnlessEmpty("tensor", finding.tensor).addUnlessEmpty("file", finding.file);
    if (finding.index) row.add("index", finding.index);
    return row;
  });
}

void JsonReport::addMetadata(std::string_view key, const Metadata& metadata) {
  beginMember(key);
  std::unordered_set<std::string_view> seen;
  for (const MetadataEntry& entry : metadata) {
    if (!seen.insert(entry.key).second) continue;
    print(fmt::format("{}\n    {}: {}", seen.size() == 1 ? "{" : ",", printableJson(entry.key),
                      printableJson(*entry.value)));
  }
  print(seen.empty() ? "{}" : "\n  }");
}

void JsonReport::finish() const {
  print(isEmpty_ ? "{}\n" : "\n}\n");
}

}  // namespace weighbridge::cli
