#pragma once

#include "core/io/bytes.h"
#include "core/tensor/tensor.h"

namespace weighbridge {

/// A tensor whose little-endian elements lie row-major in `bytes`, from `offset` on.
TensorPtr storedTensor(DType dtype, Shape shape, BytesPtr bytes, int64_t offset);

/// The same with strides, in elements, that are not negative. The caller has checked that they stay inside `bytes`.
TensorPtr stridedTensor(DType dtype, const Shape& shape, const Shape& strides, BytesPtr bytes, int64_t offset);

bool isRowMajor(const Shape& shape, const Shape& strides);

}  // namespace weighbridge
