#pragma once

#include <cstdint>

#include "core/tensor/dtype.h"

namespace weighbridge {

/// The bit layout of a signed float of 8 or 16 bits. Codes are without their sign.
struct NarrowFloat {
  DType dtype;
  int mantissaBits;
  int bias;
  uint32_t largestCode;
  uint32_t nanCode;
  bool hasInfinity;
};

}  // namespace weighbridge
