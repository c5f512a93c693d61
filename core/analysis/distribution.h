#pragma once

#include <vector>

#include "core/kernels/counting.h"
#include "core/kernels/moments.h"
#include "core/tensor/tensor.h"

namespace weighbridge {

/// How often each finite value occurs, from one pass over every element.
struct Distribution {
  Moments moments;
  /// Ascending.
  std::vector<ValueCount> values;
  /// True for 8- and 16-bit types and small tensors. Otherwise values are cut to eight significant bits.
  bool isExact = true;

  /// Nearest rank; within 1% unless exact. NaN if there is no finite value.
  double quantile(double fraction) const;
};

/// Also leaves the moments in the tensor's memo.
Distribution distribution(const Tensor& tensor, Progress& progress);

/// Equal bins that hold their lower edge; the last holds its upper edge too.
struct Histogram {
  std::vector<double> edges;
  std::vector<int64_t> counts;
};

inline constexpr int kMaxBins = 1 << 16;

/// Equal limits are moved apart, as NumPy does.
std::vector<double> binEdges(double low, double high, int bins);

/// Counts exactly the elements from `low` to `high`. Reads the tensor again only if `known` is not exact.
Histogram histogram(const Tensor& tensor, const Distribution& known, double low, double high, int bins,
                    Progress& progress);

}  // namespace weighbridge
