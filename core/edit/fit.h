#pragma once

#include <string>
#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

enum class FitStatus { Fits, Missing, Unexpected, Mismatched };

/// What would happen if a checkpoint were loaded into a model like the reference, going by names and shapes.
struct Fit {
  /// A name that the checkpoint lacks, and that the reference ties to one it has.
  struct RestoredTie {
    int referenceEntry;
    int entry;
  };

  Fit(Checkpoint candidate, Checkpoint model);

  int64_t countOf(FitStatus status) const;
  /// In natural order.
  std::vector<std::string> namesOf(FitStatus status) const;
  /// Nothing is missing or has the wrong shape.
  bool loads() const { return missing.empty() && countOf(FitStatus::Mismatched) == 0; }
  /// "'w' is 2 × 3, where the reference has 3 × 2"
  std::string describeMismatch(const Entry& entry) const;
  /// An error for each name that is missing or mismatched, and a warning for each unexpected one.
  Findings findings() const;

  Checkpoint checkpoint;
  Checkpoint reference;
  /// By the checkpoint's entries; never Missing.
  std::vector<FitStatus> statuses;
  /// The reference's entries, in natural order.
  std::vector<int> missing;
  std::vector<RestoredTie> restored;
};

/// The checkpoint's entries that fit, in pairs that the reference ties: first the alias, then the one to store.
std::vector<std::pair<int, int>> pairsTiedByReference(const Fit& fit);

}  // namespace weighbridge
