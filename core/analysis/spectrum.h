#pragma once

#include <vector>

#include "core/tensor/tensor.h"

namespace weighbridge {

struct Spectrum {
  /// The largest, in descending order.
  std::vector<double> singularValues;
  /// The root of the sum of the squares of all singular values.
  double frobeniusNorm = 0;

  /// ‖A‖²_F / σ₁²; NaN for a matrix of zeros.
  double stableRank() const;
  /// The share of ‖A‖²_F that the leading `count` values hold.
  double energyOfLeading(size_t count) const;
};

inline constexpr int kMaxSingularValues = 1024;

/// Up to `count` singular values of `flattenedToMatrix(tensor)`, each within 1e-3 of itself or 1e-7 of the largest.
/// The matrix is read several times and never held; `progress` is told to expect each pass.
/// Throws for fewer than two axes, for NaN or infinity, and if so many values would take too much memory.
Spectrum spectrum(const TensorPtr& tensor, int count, Progress& progress);

}  // namespace weighbridge
