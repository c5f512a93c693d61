#pragma once

#include <vector>

#include "core/tensor/tensor.h"

namespace weighbridge {

/// What a pixel shows of the elements under it. NaN, and after it infinity, wins the pixel in every mode.
enum class Reduction { LargestMagnitude, Mean, NonZeroShare, Minimum, Maximum };

/// Shares out a run of elements among at most as many pixels, so that each element is under exactly one.
struct PixelAxis {
  int64_t first = 0;
  int64_t elements = 0;
  int64_t pixels = 0;

  int64_t pixelOf(int64_t element) const { return (element - first) * pixels / elements; }
  /// The pixel's first element. The pixel after the last starts where the run ends.
  int64_t startOf(int64_t pixel) const { return first + (pixel * elements + pixels - 1) / pixels; }
  int64_t sizeOf(int64_t pixel) const { return startOf(pixel + 1) - startOf(pixel); }

  bool operator==(const PixelAxis&) const = default;
};

struct Heatmap {
  PixelAxis rows;
  PixelAxis columns;
  /// Row-major.
  std::vector<double> pixels;

  double at(int64_t row, int64_t column) const { return pixels[row * columns.pixels + column]; }
  /// The elements under a pixel, by its place in `pixels`.
  Box boxOf(int64_t pixel) const;
  /// A magnitude that nearly all pixels other than zero stay under, or 1 if there are none: the end of a colour
  /// range that is neither saturated nor bleached by one outlier.
  double fittingMagnitude() const;
};

/// Reduces every element of a box of a matrix to a picture of at most `height` by `width` pixels.
Heatmap heatmap(const Tensor& matrix, const Box& region, int height, int width, Reduction reduction,
                Progress& progress);

/// The row and column of the element that wins a pixel over the whole box. The box is not empty.
Shape locateLargest(const Tensor& matrix, Box region, Progress& progress);

}  // namespace weighbridge
