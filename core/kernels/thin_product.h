#pragma once

#include <cstdint>

namespace weighbridge {

/// A matrix in memory, or its transpose. Strides are in elements.
struct StridedMatrix {
  const double* data;
  int64_t rows;
  int64_t columns;
  int64_t rowStride;
  int64_t columnStride;

  StridedMatrix transposed() const { return {data, columns, rows, columnStride, rowStride}; }
};

inline constexpr int64_t kThinWidthStep = 16;

/// y += a · x, where x and y are row-major and `width` columns wide, a multiple of kThinWidthStep.
/// Eigen would do this with the instruction set it was compiled for, several times slower.
void addThinProduct(const StridedMatrix& a, const double* x, int64_t width, double* y);

}  // namespace weighbridge
