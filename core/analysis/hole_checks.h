#pragma once

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// Where weights that are all zero lie side by side in a file, as an unfinished download leaves them, puts a finding
/// about that file first, and has their own `all_zero` findings point to it.
void explainHolesInFiles(const Checkpoint& checkpoint, Findings& findings);

}  // namespace weighbridge
