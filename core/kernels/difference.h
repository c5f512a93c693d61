#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/tensor/dtype.h"

namespace weighbridge {

/// An element has changed where |a − b| > absolute + relative · |b|.
struct Tolerance {
  double absolute = 0;
  double relative = 0;

  bool operator==(const Tolerance&) const = default;
};

/// How B differs from A. The sums and `maxAbs` cover the positions that are finite in both.
struct Difference {
  int64_t count = 0;
  int64_t changed = 0;
  /// Positions that are finite in A and not in B.
  int64_t turnedNonFinite = 0;
  long double maxAbs = 0;
  long double squaresA = 0;
  long double squaresB = 0;
  long double product = 0;
  long double squaredDistance = 0;
  /// Positions that are finite in B and not in A.
  int64_t turnedFinite = 0;

  bool isFiniteOnOneSide() const { return turnedNonFinite + turnedFinite > 0; }
  double l2() const { return static_cast<double>(std::sqrt(squaredDistance)); }
  /// Infinite where A is all zero and B is not.
  double relativeL2() const {
    return squaredDistance == 0 ? 0 : static_cast<double>(std::sqrt(squaredDistance / squaresA));
  }
  /// NaN where either is all zero.
  double cosine() const;

  void merge(const Difference& other);
};

/// Elements as a tensor stores them.
struct Elements {
  DType dtype;
  const std::byte* data;
};

Difference measureDifference(Elements a, Elements b, int64_t count, Tolerance tolerance);

}  // namespace weighbridge
