#pragma once

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// With this key a config can name its weight file or index, which transformers then prefers to all others.
inline constexpr const char* kWeightsNameKey = "transformers_weights";

/// Picks the folder's weights as transformers would, unless `index` names them, and adds its config and side files.
Draft readModelFolder(const Path& folder, const Path& index = {});

/// Adds the folder's side files to `origin`, and a note about the weight files that it has not read.
void sortOtherFiles(const Path& folder, const std::vector<std::string>& names, Origin& origin);

/// Reads config.json if it is among the side files. One that is not a JSON object gives a warning.
void readConfigAmongSideFiles(Draft& draft);

}  // namespace weighbridge
