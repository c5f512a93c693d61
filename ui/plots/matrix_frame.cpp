#include "ui/plots/matrix_frame.h"

#include <cmath>

#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

/// A whole number of elements to each pixel, since pixels of mixed sizes would show as stripes.
int evenPixelCount(int64_t elements, int most) {
  const int64_t perPixel = (elements + most - 1) / most;
  return static_cast<int>((elements + perPixel - 1) / perPixel);
}

/// The lowest and the highest finite pixel, or 0 and 0.
ColourRange finiteRangeOf(const Heatmap& picture) {
  ColourRange range{HUGE_VAL, -HUGE_VAL};
  for (const double pixel : picture.pixels) {
    if (std::isfinite(pixel)) range = {std::min(range.low, pixel), std::max(range.high, pixel)};
  }
  return range.low <= range.high ? range : ColourRange{0, 0};
}

std::vector<int64_t> fewPixelsThat(const Heatmap& picture, bool (*isWanted)(double)) {
  constexpr size_t kMostRinged = 24;
  std::vector<int64_t> found;
  for (int64_t i = 0; i < std::ssize(picture.pixels); ++i) {
    if (isWanted(picture.pixels[i])) found.push_back(i);
    if (found.size() > kMostRinged) return {};
  }
  return found;
}

}  // namespace

MatrixFrame::MatrixFrame(const Request& request, Progress& progress)
    : region(request.region), dtype(request.matrix->dtype()), reduction(request.reduction) {
  constexpr int64_t kMostExact = 1 << 14;
  const auto reduce = [&](Reduction mode) {
    progress.expect(bytesOf(dtype, region.count()));
    return heatmap(*request.matrix, region, evenPixelCount(region.extent[0], request.pixels.height()),
                   evenPixelCount(region.extent[1], request.pixels.width()), mode, progress);
  };
  picture = reduce(request.isLine ? Reduction::Maximum : reduction);
  if (region.count() <= kMostExact) exact = exactValues(*request.matrix, region);
  hasNaN = std::ranges::any_of(picture.pixels, [](double pixel) { return std::isnan(pixel); });
  hasInfinity = std::ranges::any_of(picture.pixels, [](double pixel) { return std::isinf(pixel); });

  fitted = finiteRangeOf(picture);
  if (request.isLine) {
    minima = reduce(Reduction::Minimum);
    fitted.low = finiteRangeOf(minima).low;
    return;
  }
  isAllZero = fitted == ColourRange{0, 0};
  const double magnitude = picture.fittingMagnitude();
  // A few negative pixels among positive ones still need the diverging map, or they would pass for zeros.
  fitted = reduction == Reduction::NonZeroShare ? ColourRange{0, magnitude}
           : fitted.low < 0                     ? ColourRange{-magnitude, magnitude}
                                                : ColourRange{fitted.low < magnitude ? fitted.low : 0, magnitude};
  rare = fewPixelsThat(picture, [](double pixel) { return pixel != 0; });
  if (rare.empty()) rare = fewPixelsThat(picture, [](double pixel) { return !std::isfinite(pixel); });
}

bool MatrixFrame::holds(const Shape& element) const {
  const auto isInside = [&](int axis) {
    return element[axis] >= region.start[axis] && element[axis] < region.start[axis] + region.extent[axis];
  };
  return isInside(0) && isInside(1);
}

int64_t MatrixFrame::pixelOver(const Shape& element) const {
  return picture.rows.pixelOf(element[0]) * picture.columns.pixels + picture.columns.pixelOf(element[1]);
}

QString elementText(const ExactValue& value, DType dtype) {
  if (info(dtype).kind != DTypeKind::Complex && !std::isfinite(value.real())) {
    return valueText(static_cast<double>(value.real()));
  }
  return QString::fromStdString(formatElement(value, dtype)).replace('-', QChar(0x2212));
}

}  // namespace weighbridge::ui
