#pragma once

#include <string>
#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// The `weight_map` of a `*.index.json`, in file order.
struct IndexRow {
  std::string tensor;
  std::string shard;
};

/// Throws if the file is no index, or if a shard's path would leave the index's folder.
std::vector<IndexRow> readShardIndex(const Path& path);
std::string formatShardIndex(std::vector<IndexRow> rows, const Totals& totals);

}  // namespace weighbridge
