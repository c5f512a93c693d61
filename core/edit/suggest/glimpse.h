#pragma once

#include <vector>

#include "core/tensor/tensor.h"

namespace weighbridge {

/// A corner of a tensor: enough to recognise it again, even fine-tuned or transposed, for the price of a small read.
class Glimpse {
 public:
  /// Empty if the tensor has no values.
  explicit Glimpse(const Tensor& tensor);

  /// Whether the values vary, without which they identify nothing.
  bool isTelling() const { return spread_ > 0; }
  size_t hash() const;
  /// 2 if equal, the correlation if that is too high for chance, and otherwise 0.
  double resemblance(const Glimpse& other, bool transposed) const;

 private:
  Shape extent_;
  std::vector<float> values_;
  double mean_ = 0;
  double spread_ = 0;
};

}  // namespace weighbridge
