#pragma once

#include "core/base/json.h"
#include "core/tensor/tensor.h"

namespace weighbridge {

/// An FP8 weight times its scale, in F32. The scale is one number, one per row, or one per block, whose size the
/// config gives. Throws if its shape fits none of these.
TensorPtr scaledTensor(const TensorPtr& weight, const TensorPtr& scale, const Json& config);

}  // namespace weighbridge
