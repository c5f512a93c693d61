#include "core/analysis/heatmap.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>

#include "core/analysis/matrix.h"
#include "core/kernels/lines.h"

namespace weighbridge {
namespace {

/// Rows are folded into a figure per column, and only at the end of a row of pixels are the columns folded in turn.
template <class Number, class Key>
class HeatmapReducer {
 public:
  HeatmapReducer(Heatmap& picture, Reduction reduction)
      : picture_(picture),
        reduction_(reduction),
        fold_(foldFor(reduction)),
        keys_(picture.rows.pixels * picture.columns.pixels) {
    picture_.pixels.assign(keys_.size(), neutral());
  }

  void run(const Tensor& matrix, const Box& region, Progress& progress) {
    forEachTile(matrix, region, progress, [&](const Box& tile) { addTile(matrix, tile); });
    for (int64_t row = 0, i = 0; row < picture_.rows.pixels; ++row) {
      for (int64_t column = 0; column < picture_.columns.pixels; ++column, ++i) {
        const auto largest = std::bit_cast<Number>(std::rotr(keys_[i], 1));
        if (!folds() || !std::isfinite(largest)) {
          picture_.pixels[i] = largest;
        } else if (fold_ == Fold::Sum || fold_ == Fold::CountNonZero) {
          picture_.pixels[i] /= static_cast<double>(picture_.rows.sizeOf(row) * picture_.columns.sizeOf(column));
        }
      }
    }
  }

 private:
  static Fold foldFor(Reduction reduction) {
    if (reduction == Reduction::Minimum) return Fold::Minimum;
    if (reduction == Reduction::Maximum) return Fold::Maximum;
    return reduction == Reduction::NonZeroShare ? Fold::CountNonZero : Fold::Sum;
  }
  bool folds() const { return reduction_ != Reduction::LargestMagnitude; }
  double neutral() const { return fold_ == Fold::Minimum ? HUGE_VAL : fold_ == Fold::Maximum ? -HUGE_VAL : 0; }
  double combine(double a, double b) const {
    return fold_ == Fold::Minimum ? std::min(a, b) : fold_ == Fold::Maximum ? std::max(a, b) : a + b;
  }

  void addTile(const Tensor& matrix, const Box& tile) {
    const int64_t width = tile.extent[1];
    const int64_t firstPixel = picture_.columns.pixelOf(tile.start[1]);
    std::vector<int64_t> ends;
    while (ends.empty() || ends.back() < width) {
      ends.push_back(std::min(width, picture_.columns.startOf(firstPixel + std::ssize(ends) + 1) - tile.start[1]));
    }
    std::vector<Key> keys(width);
    std::vector<double> folded(folds() ? width : 0, neutral());
    int64_t pixelRow = picture_.rows.pixelOf(tile.start[0]);
    int64_t bandEnd = picture_.rows.startOf(pixelRow + 1);
    forEachRow<Number>(matrix, tile, [&](int64_t row, std::span<const Number> values) {
      keepLargestKeys(values, keys.data());
      if (folds()) foldRow(fold_, values, folded.data());
      if (row + 1 < bandEnd && row + 1 < tile.start[0] + tile.extent[0]) return;
      addBand(pixelRow * picture_.columns.pixels + firstPixel, ends, keys, folded);
      bandEnd = picture_.rows.startOf(++pixelRow + 1);
    });
  }

  /// Empties the columns' figures into the pixels from `firstPixel` on.
  void addBand(int64_t firstPixel, const std::vector<int64_t>& ends, std::vector<Key>& keys,
               std::vector<double>& folded) {
    // Pixel p's figures move to place p, which is never after its first column.
    for (int64_t pixel = 0, begin = 0; pixel < std::ssize(ends); begin = ends[pixel++]) {
      Key largest = 0;
      for (int64_t i = begin; i < ends[pixel]; ++i) largest = std::max(largest, keys[i]);
      keys[pixel] = largest;
      if (!folds()) continue;
      double figure = neutral();
      for (int64_t i = begin; i < ends[pixel]; ++i) figure = combine(figure, folded[i]);
      folded[pixel] = figure;
    }
    {
      const std::scoped_lock lock(mutex_);
      for (int64_t pixel = 0; pixel < std::ssize(ends); ++pixel) {
        const int64_t i = firstPixel + pixel;
        keys_[i] = std::max(keys_[i], keys[pixel]);
        if (folds()) picture_.pixels[i] = combine(picture_.pixels[i], folded[pixel]);
      }
    }
    std::ranges::fill(keys, 0);
    std::ranges::fill(folded, neutral());
  }

  Heatmap& picture_;
  Reduction reduction_;
  Fold fold_;
  std::vector<Key> keys_;
  std::mutex mutex_;
};

}  // namespace

Box Heatmap::boxOf(int64_t pixel) const {
  const int64_t row = pixel / columns.pixels;
  const int64_t column = pixel % columns.pixels;
  return {{rows.startOf(row), columns.startOf(column)}, {rows.sizeOf(row), columns.sizeOf(column)}};
}

double Heatmap::fittingMagnitude() const {
  std::vector<double> magnitudes;
  for (const double pixel : pixels) {
    if (pixel != 0 && std::isfinite(pixel)) magnitudes.push_back(std::abs(pixel));
  }
  if (magnitudes.empty()) return 1;
  const auto chosen = magnitudes.end() - 1 - std::ssize(magnitudes) / 500;
  std::ranges::nth_element(magnitudes, chosen);
  return *chosen;
}

Heatmap heatmap(const Tensor& matrix, const Box& region, int height, int width, Reduction reduction,
                Progress& progress) {
  if (region.count() == 0) return {};
  const auto axis = [&](int index, int pixels) {
    return PixelAxis{region.start[index], region.extent[index], std::clamp<int64_t>(pixels, 1, region.extent[index])};
  };
  Heatmap picture{axis(0, height), axis(1, width)};
  if (fitsFloat32(matrix.dtype())) {
    HeatmapReducer<float, uint32_t>(picture, reduction).run(matrix, region, progress);
  } else {
    HeatmapReducer<double, uint64_t>(picture, reduction).run(matrix, region, progress);
  }
  return picture;
}

Shape locateLargest(const Tensor& matrix, Box region, Progress& progress) {
  const auto rank = [](double value) { return std::bit_cast<uint64_t>(std::abs(value)); };
  while (region.count() > 1) {
    const Heatmap picture = heatmap(matrix, region, 64, 64, Reduction::LargestMagnitude, progress);
    region = picture.boxOf(std::ranges::max_element(picture.pixels, {}, rank) - picture.pixels.begin());
  }
  return std::move(region.start);
}

}  // namespace weighbridge
