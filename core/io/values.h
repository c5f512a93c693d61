#pragma once

#include "core/kernels/decode.h"
#include "core/tensor/tensor.h"

namespace weighbridge {

/// Reads any box as numbers, even one that cuts through blocks. Number is float, double or ExactValue.
template <class Number>
void readValues(const Tensor& tensor, const Box& box, Number* out);

/// A lazy F32 tensor of the input's values; the input itself if it is one already.
TensorPtr asFloat32(TensorPtr input);

}  // namespace weighbridge
