#pragma once

#include <functional>

#include "app/cli/command.h"

// What the commands' reports have in common.
namespace weighbridge::cli {

/// Prints one JSON object member by member, so that a million tensors never sit in memory as a document.
class JsonReport {
 public:
  void add(std::string_view key, const Json& value);
  void addRows(std::string_view key, int64_t count, const std::function<Json(int64_t)>& row);
  /// For a member with very many keys, or keys that repeat: the first of them counts.
  void addMetadata(std::string_view key, const Metadata& metadata);
  /// The caller prints the value.
  void beginMember(std::string_view key);
  void finish() const;

 private:
  bool isEmpty_ = true;
};

/// Null for an empty text.
Json textOrNull(std::string_view text);
/// An integer where the dtype is one, so that it stays exact; null if it does not exist.
Json valueToJson(long double value, DType dtype);
Json findingsToJson(const Findings& findings);

void printFindings(const Findings& findings);
/// "201 tensors (1 tied), 1.03 B parameters, 1.93 GiB"
std::string describeTotals(const Totals& totals);
/// Whether a part of it could not be read, going by the headers.
bool hasUnreadablePart(const Checkpoint& checkpoint);

inline ExitCode foundIf(bool found) {
  return found ? ExitCode::Found : ExitCode::NothingFound;
}

}  // namespace weighbridge::cli
