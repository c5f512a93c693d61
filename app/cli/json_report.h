#pragma once

#include <concepts>
#include <functional>
#include <optional>

#include "core/tensor/checkpoint.h"

namespace weighbridge::cli {

/// One JSON object, written straight into text. Building a Json for each of many rows takes five times as long.
class JsonRow {
 public:
  /// Keys are written as they are. A number that is not finite, and an empty optional, become null.
  template <class Value>
  JsonRow& add(std::string_view key, const Value& value) {
    addKey(key);
    append(value);
    return *this;
  }
  /// Null for an empty text.
  JsonRow& addUnlessEmpty(std::string_view key, std::string_view text);
  JsonRow& addNulls(std::initializer_list<std::string_view> keys);
  /// `json` is valid JSON already.
  JsonRow& addFormatted(std::string_view key, std::string_view json);

  void appendTo(std::string& out) const;

 private:
  void addKey(std::string_view key);
  void append(std::nullptr_t);
  void append(double number);
  void append(std::string_view text);
  void append(const JsonRow& row) { row.appendTo(members_); }
  void append(std::integral auto number) { members_ += fmt::format_int(number).c_str(); }

  template <class Value>
  void append(const std::optional<Value>& value) {
    value ? append(*value) : append(nullptr);
  }
  template <class Value>
  void append(const std::vector<Value>& values) {
    members_ += '[';
    for (const Value& value : values) {
      if (&value != values.data()) members_ += ',';
      append(value);
    }
    members_ += ']';
  }

  std::string members_;
};

/// Prints one JSON object member by member, so that a million tensors never sit in memory as a document.
class JsonReport {
 public:
  void add(std::string_view key, const Json& value);
  /// Calls `row` from several threads at once.
  void addRows(std::string_view key, int64_t count, const std::function<JsonRow(int64_t)>& row);
  void addFindings(const Findings& findings);
  /// For a member with very many keys, or keys that repeat: the first of them counts.
  void addMetadata(std::string_view key, const Metadata& metadata);
  /// The caller prints the value.
  void beginMember(std::string_view key);
  void finish() const;

 private:
  bool isEmpty_ = true;
};

}  // namespace weighbridge::cli
