#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/tensor/dtype.h"

namespace weighbridge {

/// Counts over all elements, and the rest over the finite ones. Long doubles keep 64-bit integers exact and the
/// squares of doubles finite. What does not exist, such as the mean of nothing, is NaN.
struct Moments {
  int64_t count = 0;
  int64_t zeros = 0;
  int64_t nans = 0;
  int64_t infinities = 0;
  long double min = std::numeric_limits<long double>::quiet_NaN();
  long double max = std::numeric_limits<long double>::quiet_NaN();
  long double mean = std::numeric_limits<long double>::quiet_NaN();
  long double squaredDeviations = 0;

  int64_t finite() const { return count - nans - infinities; }
  double sparsity() const { return static_cast<double>(zeros) / static_cast<double>(count); }
  double standardDeviation() const { return static_cast<double>(std::sqrt(squaredDeviations / finite())); }
  double l2() const {
    return finite() == 0 ? 0 : static_cast<double>(std::sqrt(squaredDeviations + finite() * mean * mean));
  }
  double largestMagnitude() const { return static_cast<double>(std::fmax(-min, max)); }

  void merge(const Moments& other);
};

Moments measureMoments(DType dtype, const std::byte* data, int64_t count);

}  // namespace weighbridge
