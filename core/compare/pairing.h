#pragma once

#include <string>
#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// Entry indices in A and in B; -1 where a tensor has no partner.
struct EntryPair {
  int a = -1;
  int b = -1;
};

struct Pairing {
  /// Every entry of both checkpoints, once: A's in natural order, then those only in B.
  std::vector<EntryPair> pairs;
  /// The wrapper prefixes that were ignored to pair some names; empty if none was.
  std::string ignoredInA;
  std::string ignoredInB;
};

/// Pairs by name, and what is left by name without a wrapper prefix such as "module." or "distilbert.".
Pairing pairByName(const Checkpoint& a, const Checkpoint& b);

}  // namespace weighbridge
