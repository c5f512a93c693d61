#pragma once

#include "core/edit/fit.h"

namespace weighbridge {

/// An entry of the checkpoint, and the entry of the reference that it should become.
struct Match {
  int entry;
  int wanted;
  bool transposed;
  /// Its values were recognised, which also settles the transposition of a square.
  bool byValues;
};

/// Several mappings that are equally plausible.
struct Ambiguity {
  std::vector<std::string> names;
  std::vector<std::string> wantedNames;
};

struct Matching {
  std::vector<Match> matches;
  std::vector<Ambiguity> ambiguities;
  /// By the checkpoint's entries: whether it is part of an ambiguity.
  std::vector<char> undecided;
};

/// Finds a place for the tensors that do not fit: by their values where the reference has like ones, and otherwise by
/// shape and name. Tensors whose names differ only in the layer's number are decided together.
Matching matchMisfits(const Fit& fit, Progress& progress);

}  // namespace weighbridge
