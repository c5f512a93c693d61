#pragma once

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// Picks the folder's weights as transformers would, unless `index` names them, and adds its config and side files.
Draft readModelFolder(const Path& folder, const Path& index = {});

}  // namespace weighbridge
