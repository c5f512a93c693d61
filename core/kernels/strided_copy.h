#pragma once

#include <cstddef>

#include "core/tensor/shape.h"

namespace weighbridge {

/// Copies an array of `extent` elements between two layouts. Strides are in bytes; source strides may be zero.
void copyStrided(const std::byte* from, const Shape& fromStrides, std::byte* to, const Shape& toStrides,
                 const Shape& extent, int64_t elementBytes);

}  // namespace weighbridge
