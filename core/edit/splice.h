#pragma once

#include <vector>

#include "core/tensor/tensor.h"

// Joining tensors along an axis, and taking them apart. With G groups each part is cut into G pieces, and the whole
// holds the first piece of every part, then the second, and so on. Errors complete a sentence about the tensor.
namespace weighbridge {

TensorPtr fused(std::vector<TensorPtr> parts, int axis, int64_t groups = 1);

/// `sizes` are the parts' lengths along the axis.
std::vector<TensorPtr> splitInto(const TensorPtr& whole, int axis, const Shape& sizes, int64_t groups = 1);

/// The axis counted from the front, where a negative one counts from the back. Throws if the tensor has none such.
int axisOf(const Tensor& tensor, int64_t axis);

}  // namespace weighbridge
