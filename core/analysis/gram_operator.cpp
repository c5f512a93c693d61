#include "core/analysis/gram_operator.h"

#include <algorithm>

#include "core/base/scratch.h"
#include "core/io/parallel.h"
#include "core/io/values.h"
#include "core/kernels/thin_product.h"

namespace weighbridge {

GramOperator::GramOperator(TensorPtr matrix, double scale, Progress& progress)
    : matrix_(std::move(matrix)),
      scale_(scale),
      progress_(progress),
      shortAxis_(matrix_->shape()[0] < matrix_->shape()[1] ? 0 : 1),
      tile_(matrix_->tile().empty() ? Shape{32, shortAxis_ == 1 ? 4096 : 1280} : Shape{512, 512}) {}

void GramOperator::addStrip(int64_t first, const double* x, int64_t width, double* sum) const {
  const int longAxis = 1 - shortAxis_;
  Box box{{first, first}, tile_};
  box.extent[longAxis] = std::min(tile_[longAxis], matrix_->shape()[longAxis] - first);
  const Scratch values(elementCount(tile_) * sizeof(double));
  int64_t loadedAt = -1;
  // With the long axis as rows.
  const auto tileAt = [&](int64_t at) {
    progress_.throwIfStopped();
    box.start[shortAxis_] = at;
    box.extent[shortAxis_] = std::min(tile_[shortAxis_], size() - at);
    if (std::exchange(loadedAt, at) != at) {
      readValues(*matrix_, box, values.data<double>());
      if (scale_ != 1) std::for_each_n(values.data<double>(), box.count(), [this](double& value) { value *= scale_; });
    }
    const StridedMatrix stored{values.data<double>(), box.extent[0], box.extent[1], box.extent[1], 1};
    return longAxis == 0 ? stored : stored.transposed();
  };
  const Scratch image(box.extent[longAxis] * width * sizeof(double));
  std::fill_n(image.data<double>(), box.extent[longAxis] * width, 0);
  for (int64_t at = 0; at < size(); at += tile_[shortAxis_]) {
    addThinProduct(tileAt(at), x + at * width, width, image.data<double>());
  }
  for (int64_t at = loadedAt; at >= 0; at -= tile_[shortAxis_]) {
    addThinProduct(tileAt(at).transposed(), image.data<double>(), width, sum + at * width);
  }
  progress_.advance(bytesOf(matrix_->dtype(), box.extent[longAxis] * size()));
}

std::vector<double> GramOperator::apply(const double* x, int64_t width) const {
  constexpr int64_t kNumbersInSums = 4 << 20;
  const int64_t stripLength = tile_[1 - shortAxis_];
  const int64_t strips = (matrix_->shape()[1 - shortAxis_] + stripLength - 1) / stripLength;
  const int64_t shares = std::min(strips, std::clamp<int64_t>(kNumbersInSums / (size() * width), 1, workerCount()));
  progress_.expect(matrix_->bytes());
  std::vector<std::vector<double>> sums(shares);
  parallelFor(shares, [&](int64_t share) {
    sums[share].resize(size() * width);
    for (int64_t strip = share; strip < strips; strip += shares) {
      addStrip(strip * stripLength, x, width, sums[share].data());
    }
  });
  for (int64_t share = 1; share < shares; ++share) {
    std::ranges::transform(sums[0], sums[share], sums[0].begin(), std::plus());
  }
  return std::move(sums[0]);
}

}  // namespace weighbridge
