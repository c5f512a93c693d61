#include "ui/plots/kept_distribution.h"

namespace weighbridge::ui {

Distribution keptDistribution(const Tensor& tensor, Progress& progress) {
  if (const auto known = tensor.memo().find<Distribution>()) {
    progress.advance(tensor.bytes());
    return *known;
  }
  Distribution found = distribution(tensor, progress);
  const auto bytes = static_cast<int64_t>(sizeof(found) + found.values.size() * sizeof(ValueCount));
  if (bytes * 500 <= tensor.bytes()) tensor.memo().store(found);
  return found;
}

}  // namespace weighbridge::ui
