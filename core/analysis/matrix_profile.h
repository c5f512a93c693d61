#pragma once

#include <vector>

#include "core/tensor/tensor.h"

namespace weighbridge {

/// All the rows of a matrix, or all its columns.
struct LineProfile {
  /// Elements in each line.
  int64_t length = 0;
  /// L2, over the finite elements.
  std::vector<double> norms;
  std::vector<int64_t> zeros;

  /// The lines that hold nothing but zeros.
  std::vector<int64_t> dead() const;
};

struct MatrixProfile {
  LineProfile rows;
  LineProfile columns;
  int64_t zeros = 0;
  /// Elements of at most the threshold's magnitude, zeros included.
  int64_t nearZeros = 0;
  /// Groups of four neighbours in a row; none unless the rows divide into them.
  int64_t groups = 0;
  /// Those with at least two zeros. If all have, the matrix is 2:4 sparse.
  int64_t sparseGroups = 0;
};

inline constexpr int64_t kMaxProfileLines = 1 << 22;

/// From one pass over every element. Throws for more rows and columns together than the limit above.
MatrixProfile matrixProfile(const Tensor& matrix, double nearZeroThreshold, Progress& progress);

}  // namespace weighbridge
