#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>

#include "core/tensor/dtype.h"

namespace weighbridge {

/// Turns stored elements into numbers; complex ones give their magnitude. `count` is a whole number of blocks.
void decode(DType dtype, const std::byte* data, int64_t count, float* out);
void decode(DType dtype, const std::byte* data, int64_t count, double* out);

/// Wide enough to hold an element of any dtype without loss, 64-bit integers included.
using ExactValue = std::complex<long double>;
/// Slow; for the elements that a double cannot hold, and for showing single values.
void decode(DType dtype, const std::byte* data, int64_t count, ExactValue* out);

}  // namespace weighbridge
