#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/compare/pairing.h"
#include "core/kernels/difference.h"

namespace weighbridge {

/// In the order that a ranked list shows them.
enum class Status { Changed, Unreadable, Reshaped, OnlyA, OnlyB, Retyped, Renamed, Same };
inline constexpr int kStatusCount = static_cast<int>(Status::Same) + 1;

std::string_view nameOf(Status status);

struct ComparedPair {
  EntryPair entries;
  Status status = Status::Same;
  /// Present for a pair of one shape whose values were read.
  std::optional<Difference> difference;
  /// Why the status is Unreadable.
  std::string problem;
};

struct CompareOptions {
  Tolerance tolerance;
  /// Names, shapes and dtypes alone: no value is read.
  bool structureOnly = false;
};

struct Comparison {
  Checkpoint a;
  Checkpoint b;
  std::string ignoredInA;
  std::string ignoredInB;
  /// Turned non-finite first, then changed from all zero, then by relative change.
  std::vector<ComparedPair> pairs;

  /// Null where that side has no such tensor.
  const Entry* entryA(const ComparedPair& pair) const;
  const Entry* entryB(const ComparedPair& pair) const;
  /// A's name, or B's for a tensor that only B has.
  const std::string& nameOf(const ComparedPair& pair) const;
  int64_t countOf(Status status) const;

  /// A few words on what happened to one pair: "98.2% of elements", "only in A".
  std::string describe(const ComparedPair& pair) const;
  /// "132 of 201 tensors changed, by 1.9% overall."
  std::string headline() const;
  /// "1 only in A, 2 reshaped. Ignored 'module.' in A." Empty if there is nothing to add.
  std::string details() const;
};

Comparison compare(const Checkpoint& a, const Checkpoint& b, const CompareOptions& options, Progress& progress);

}  // namespace weighbridge
