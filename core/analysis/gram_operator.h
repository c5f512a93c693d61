#pragma once

#include <vector>

#include "core/tensor/tensor.h"

namespace weighbridge {

/// Multiplies by AᵀA or AAᵀ, whichever is smaller, in one parallel pass over a matrix A that is never held in memory.
class GramOperator {
 public:
  /// A is the matrix times `scale`.
  GramOperator(TensorPtr matrix, double scale, Progress& progress);

  int64_t size() const { return matrix_->shape()[shortAxis_]; }
  /// `x` and the result are row-major, `size()` by `width`, a multiple of kThinWidthStep.
  std::vector<double> apply(const double* x, int64_t width) const;

 private:
  void addStrip(int64_t first, const double* x, int64_t width, double* sum) const;

  TensorPtr matrix_;
  double scale_;
  Progress& progress_;
  int shortAxis_;
  /// A strip is one tile wide, and crosses the whole of the short axis.
  Shape tile_;
};

}  // namespace weighbridge
