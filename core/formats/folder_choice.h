#pragma once

#include <string>
#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// Which of a folder's files make up its model, as docs/formats.md orders them: one index, or weight files.
/// Empty if it has none. Throws if it holds several models and nothing says which is meant.
std::vector<std::string> chooseWeightFiles(const Path& folder, const std::vector<std::string>& names);

/// The numbered shards among `names` that belong with `name`; or else just `name`.
std::vector<std::string> seriesOf(const std::string& name, const std::vector<std::string>& names);

}  // namespace weighbridge
