#include "core/edit/suggest/glimpse.h"

#include <cmath>

#include "core/io/values.h"

namespace weighbridge {

Glimpse::Glimpse(const Tensor& tensor) {
  constexpr int64_t kSide = 32;
  if (tensor.count() == 0 || !whyNoValues(tensor).empty()) return;
  const Shape& shape = tensor.shape();
  extent_ = tensor.rank() == 2 ? Shape{std::min(kSide, shape[0]), std::min(kSide, shape[1])}
                               : rowMajorTile(shape, kSide * kSide);
  values_.resize(elementCount(extent_));
  try {
    readValues(tensor, {Shape(shape.size()), extent_}, values_.data());
  } catch (const Error&) {
    // Such as a cast that overflows, which its own step reports. The names must decide instead.
    return;
  }
  for (const float value : values_) mean_ += value;
  mean_ /= std::ssize(values_);
  for (const float value : values_) spread_ += (value - mean_) * (value - mean_);
}

size_t Glimpse::hash() const {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(values_.data()), values_.size() * sizeof(float)});
}

double Glimpse::resemblance(const Glimpse& other, bool transposed) const {
  if (!isTelling() || !other.isTelling() || values_.size() != other.values_.size()) return 0;
  const int64_t rows = transposed ? extent_[0] : 1;
  const int64_t columns = std::ssize(values_) / rows;
  double product = 0;
  bool equal = true;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      const float ours = values_[row * columns + column];
      const float theirs = other.values_[column * rows + row];
      product += (ours - mean_) * (theirs - other.mean_);
      equal &= ours == theirs;
    }
  }
  if (equal) return 2;
  // Different norms of one model rise and fall together, and a few values correlate by chance.
  const double least = values_.size() < 8                           ? 2
                       : values_.size() < 32                        ? 0.999
                       : extent_.size() < 2 || values_.size() < 128 ? 0.9
                                                                    : 0.5;
  const double correlation = product / std::sqrt(spread_ * other.spread_);
  return correlation >= least ? correlation : 0;
}

}  // namespace weighbridge
