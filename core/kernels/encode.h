#pragma once

#include <cstddef>
#include <cstdint>

#include "core/tensor/dtype.h"

namespace weighbridge {

/// Whether numbers can be rounded to this dtype: F64, F32, BF16, F16 and the signed 8-bit floats.
bool isEncodable(DType dtype);
/// The largest finite value of a dtype that `isEncodable`.
double largestValue(DType dtype);

/// Rounds once, to the nearest value and ties to even, and returns how many values overflowed: those that would round
/// past the largest finite value, and infinities where the dtype has none. They are stored as the largest value.
int64_t encode(DType dtype, const float* values, int64_t count, std::byte* out);
int64_t encode(DType dtype, const double* values, int64_t count, std::byte* out);

}  // namespace weighbridge
