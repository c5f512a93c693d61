#pragma once

#include "core/kernels/difference.h"
#include "core/tensor/tensor.h"

namespace weighbridge {

/// Measures two tensors of one shape over every element. The last result is remembered in A's memo.
/// Throws if either has no values.
Difference difference(const TensorPtr& a, const TensorPtr& b, Tolerance tolerance, Progress& progress);

/// Whether two tensors have one dtype, one shape and the same bytes. Works without values, and stops early.
bool haveSameBytes(const TensorPtr& a, const TensorPtr& b, Progress& progress);

}  // namespace weighbridge
