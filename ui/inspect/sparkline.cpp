#include "ui/inspect/sparkline.h"

#include <algorithm>

#include "ui/plots/kept_distribution.h"

namespace weighbridge::ui {

Sparkline sparklineOf(const Tensor& tensor, Progress& progress) {
  Sparkline line;
  Distribution all;
  try {
    all = keptDistribution(tensor, progress);
  } catch (const Error&) {
    // The scan says why; here the cell stays empty.
    return line;
  }
  const double low = all.quantile(0.0005);
  const double high = all.quantile(0.9995);
  const auto bars = static_cast<double>(line.heights.size());
  for (const auto& [value, count] : all.values) {
    const double place = high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5;
    if (place >= 0 && place <= 1) line.heights[std::min(place * bars, bars - 1)] += static_cast<float>(count);
  }
  const float tallest = std::max(1.0F, std::ranges::max(line.heights));
  for (float& height : line.heights) height /= tallest;
  return line;
}

}  // namespace weighbridge::ui
