#pragma once

#include <unordered_map>

#include "core/formats/shard_index.h"

namespace weighbridge {

/// Positions in Origin::files.
using ShardOfName = std::unordered_map<std::string_view, int>;

/// Reports where an index disagrees with the shards read into `draft`, and lists what it promises in vain as
/// unreadable. `failures` says of each shard why it could not be read, or is empty for it.
void auditIndex(const Path& index, const std::vector<IndexRow>& rows, ShardOfName listedIn,
                const std::vector<std::string>& failures, Draft& draft);

void addMissingShard(Draft& draft, std::string message, const Path& file);

}  // namespace weighbridge
