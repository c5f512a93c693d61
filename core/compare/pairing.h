#pragma once

#include <string>
#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// How two tensors came to be paired, in the order that the rules are tried.
enum class PairedBy { Rule, Name, Prefix, GgufName, Values, Nothing };

/// Entry indices in A and in B; -1 where a tensor has no partner.
struct EntryPair {
  int a = -1;
  int b = -1;
  PairedBy by = PairedBy::Nothing;
};

struct PairingRules {
  /// A pattern over A's names, and the name in B that it stands for, as in a rename step.
  std::vector<std::pair<std::string, std::string>> renames;
  bool ignoresPrefixes = true;
  bool usesGgufNames = true;
  /// Pairs what is left by equal values that are not constant and are unique on both sides.
  bool usesValues = true;

  bool operator==(const PairingRules&) const = default;
};

struct Pairing {
  /// Every entry of both checkpoints: A's in natural order, then those only in B. An entry is in one pair, except a
  /// GGUF's embedding, which also stands for the head that its source ties to it.
  std::vector<EntryPair> pairs;
  /// The wrapper prefixes that were ignored to pair some names.
  std::vector<std::string> ignored;
};

/// Reads values only for `usesValues`.
Pairing pairEntries(const Checkpoint& a, const Checkpoint& b, const PairingRules& rules, Progress& progress);

}  // namespace weighbridge
