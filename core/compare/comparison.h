#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/compare/explanations.h"
#include "core/compare/pairing.h"

namespace weighbridge {

/// In the order that a ranked list shows them.
enum class Status { Changed, Unreadable, Reshaped, OnlyA, OnlyB, Retyped, Renamed, Same };
inline constexpr int kStatusCount = static_cast<int>(Status::Same) + 1;

std::string_view nameOf(Status status);
/// Whether the two sides of a pair with this status hold the same values.
inline bool isUnchanged(Status status) {
  return status >= Status::Retyped;
}

struct ComparedPair {
  EntryPair entries;
  Status status = Status::Same;
  /// What was compared: the entries' tensors with a GGUF's conversion undone, or the rows that both have.
  /// Null for a side that has no such tensor.
  TensorPtr a;
  TensorPtr b;
  /// Between `a` and `b`, where they have one shape and their values were read.
  std::optional<Difference> difference;
  std::optional<Explanation> explanation;
  /// Why the pair is unreadable, or what a format's conversion did to it.
  std::string remark;
};

struct CompareOptions {
  Tolerance tolerance;
  /// Names, shapes and dtypes alone: no value is read.
  bool structureOnly = false;
  PairingRules rules;

  bool operator==(const CompareOptions&) const = default;
};

struct Comparison {
  /// With scaled FP8 weights as their real values.
  Checkpoint a;
  Checkpoint b;
  /// The wrapper prefixes that were ignored.
  std::vector<std::string> ignored;
  /// Turned non-finite first, then changed from all zero, then by relative change.
  std::vector<ComparedPair> pairs;
  Tolerance tolerance;
  /// How many pairs are left out, since they are still being read.
  int64_t pending = 0;

  /// Null where that side has no such tensor.
  const Entry* entryA(const ComparedPair& pair) const;
  const Entry* entryB(const ComparedPair& pair) const;
  /// A's name, or B's for a tensor that only B has.
  const std::string& nameOf(const ComparedPair& pair) const;
  int64_t countOf(Status status) const;
  /// Whether the pair only repeats, under tied names, another pair's tensors.
  bool isEcho(const ComparedPair& pair) const;
};

/// Called a few times a second, from a working thread, with the pairs that are done.
using PartialComparison = std::function<void(Comparison)>;

Comparison compare(const Checkpoint& a, const Checkpoint& b, const CompareOptions& options, Progress& progress,
                   const PartialComparison& partial = {});

/// A comparison of just these two tensors, whatever their names. The checkpoints may be one and the same.
Comparison compareTwo(const Checkpoint& a, const Checkpoint& b, EntryPair entries, Tolerance tolerance,
                      Progress& progress);

}  // namespace weighbridge
