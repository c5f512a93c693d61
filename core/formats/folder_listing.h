#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/tensor/checkpoint.h"

// What the files in a model folder are, going by their names in any letter case.
namespace weighbridge {

/// The names of the folder's files, dangling links included, in natural order.
std::vector<std::string> fileNamesIn(const Path& folder);

/// The same for its subfolders, without the hidden ones.
std::vector<std::string> subfolderNamesIn(const Path& folder);

/// The name among `names` that is `wanted` but for letter case, or empty.
std::string findName(const std::vector<std::string>& names, std::string_view wanted);

bool isIndexName(std::string_view name);
bool isWeightsName(std::string_view name);
/// A weight file's name with the ending that a browser or a download tool gives it until it is whole.
bool isUnfinishedDownloadName(std::string_view name);
/// The same with the ending of a backup, or of a second download.
bool isSpareWeightsName(std::string_view name);
/// Optimizer, scheduler and random state, and a trainer's log.
bool isTrainingStateName(std::string_view name);
/// A weight file, shard or index that a loader asked for `stem` ("model") could pick up.
bool belongsToStem(std::string_view name, std::string_view stem);

struct ShardName {
  std::string stem;
  int number;
  int count;
};
/// Takes "model-00001-of-00003.safetensors" apart.
std::optional<ShardName> parseShardName(std::string_view name);

}  // namespace weighbridge
