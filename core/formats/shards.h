#pragma once

#include <string>
#include <vector>

#include "core/tensor/checkpoint.h"

// Reading one or more weight files into one draft, with the ties that their metadata records.
namespace weighbridge {

Draft readWeightFile(const Path& path);

/// Takes every tensor of every file. A file that cannot be read, or a gap in numbered shards, is an error finding.
Draft readWeightFiles(const Path& folder, const std::vector<std::string>& names);

/// Follows an index, and reports where it disagrees with its shards. What it promises in vain is listed as unreadable.
Draft readIndexedShards(const Path& index);

}  // namespace weighbridge
