#pragma once

#include <vector>

#include "core/tensor/tensor.h"

// Lazy rearrangements of a tensor. Each returns a new tensor, and keeps the dtype and every bit of each element.
namespace weighbridge {

/// The same contents under a new identity, which is how a tie is broken.
TensorPtr copyOf(TensorPtr input);

/// Axis i of the result is axis `axes[i]` of the input. Throws for dtypes stored in blocks.
TensorPtr permuted(TensorPtr input, std::vector<int> axes);

/// `shape` has as many elements as the input.
TensorPtr reshaped(TensorPtr input, Shape shape);

/// `box` lies inside the input. Throws if it would cut through a block.
TensorPtr sliced(TensorPtr input, Box box);

/// The tensor under any reshaping and reordering: the same elements, in the order that reads fastest.
const Tensor& inStoredOrder(const Tensor& tensor);

Shape permute(const Shape& values, const std::vector<int>& axes);
std::vector<int> inverseOf(const std::vector<int>& axes);

}  // namespace weighbridge
