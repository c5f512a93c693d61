#pragma once

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// Steps build on each other, so a short recipe can double the tensors, or the work of reading one, again and again.
/// Throws if a step has gone past the limits in docs/formats.md. `after` still has the entries in their old places.
void checkGrowth(const Checkpoint& before, const Draft& after);

}  // namespace weighbridge
