#pragma once

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// A head that differs from the embedding its config ties it to, and equal matrices that are stored twice.
/// Looks only at tensors whose statistics are known.
Findings checkTies(const Checkpoint& checkpoint, Progress& progress);

}  // namespace weighbridge
