#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// A scale, a zero point or the like: a tensor that means something only beside its weight.
struct Companion {
  int entry;
  /// The two names are one stem with these endings.
  std::string_view weightEnding;
  std::string_view ending;

  /// What it is called beside a weight of this name.
  std::string nameBeside(std::string_view weightName) const;
};

struct QuantizedWeight {
  std::vector<Companion> companions;
  /// For an FP8 weight, the entry it is multiplied by. -1 for a weight that is packed in some other way.
  int scale = -1;
};

/// Which entries of a checkpoint are quantized weights, and which belong to them, going by names and dtypes.
class Quantization {
 public:
  explicit Quantization(const Checkpoint& checkpoint);

  bool empty() const { return weights_.empty(); }
  /// Null for any other entry. An alias without scales of its own has those of the stored entry.
  const QuantizedWeight* weightAt(int entry) const;
  /// The weight that a companion belongs to, or -1.
  int ownerOf(int entry) const;
  /// The entries, and the companions of the weights among them, in order.
  std::vector<int> withCompanions(std::vector<int> entries) const;
  /// The real values of an FP8 weight that has a `scale`, as a lazy F32 tensor. Throws if the scale does not fit.
  TensorPtr scaledValues(int entry) const;

 private:
  Checkpoint checkpoint_;
  std::unordered_map<int, QuantizedWeight> weights_;
  std::unordered_map<int, int> owners_;
};

/// Each scaled FP8 weight as its real values in F32, without its scales. All else stays, as does a weight whose scale
/// does not fit it.
Checkpoint withScalesApplied(const Checkpoint& checkpoint);

}  // namespace weighbridge
