#include "core/formats/folder_listing.h"

#include <re2/re2.h>

#include "core/base/text.h"
#include "core/io/staging.h"
#include "core/io/system_error.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

bool nameMatches(std::string_view name, const RE2& expression) {
  return RE2::FullMatch(lowercase(name), expression);
}

std::vector<std::string> namesIn(const Path& folder, bool ofFolders) {
  std::error_code error;
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    std::error_code dangling;
    if (entry.is_directory(dangling) == ofFolders && !isStagingLeftover(entry))
      names.push_back(entry.path().filename().string());
  }
  if (error) throw systemError(FileAction::List, folder, error.value());
  std::ranges::sort(names, naturalLess);
  return names;
}

}  // namespace

std::vector<std::string> fileNamesIn(const Path& folder) {
  return namesIn(folder, false);
}

std::vector<std::string> subfolderNamesIn(const Path& folder) {
  std::vector<std::string> names = namesIn(folder, true);
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
  return names;
}

std::string findName(const std::vector<std::string>& names, std::string_view wanted) {
  auto found = std::ranges::find(names, wanted);
  if (found == names.end()) found = std::ranges::find(names, lowercase(wanted), lowercase);
  return found == names.end() ? "" : *found;
}

bool isIndexName(std::string_view name) {
  static const RE2 kIndex(R"(.*\.index(\.\w+)?\.json)");
  return nameMatches(name, kIndex);
}

bool isWeightsName(std::string_view name) {
  static const RE2 kWeights(
      R"([^.].*\.(safetensors|bin|pt|pth|ckpt|gguf|npz|npy|npytens|h5|msgpack|ot|onnx|onnx_data|tflite|mlmodel|distcp))");
  return nameMatches(name, kWeights) && !isTrainingStateName(name);
}

bool isUnfinishedDownloadName(std::string_view name) {
  static const RE2 kEnding("crdownload|part|partial|filepart|incomplete|download|aria2|tmp");
  return nameMatches(lastPartOf(name), kEnding) && isWeightsName(parentOf(name));
}

bool isSpareWeightsName(std::string_view name) {
  static const RE2 kEnding(R"(bak|backup|old|orig|\d+)");
  return nameMatches(lastPartOf(name), kEnding) && isWeightsName(parentOf(name));
}

bool isTrainingStateName(std::string_view name) {
  static const RE2 kState(
      R"((optimizer|scheduler|scaler|rng_state|random_states|training_args)([-_.].*)?\.(pt|pth|bin|pkl|safetensors))"
      R"(|trainer_state\.json|events\.out\.tfevents\..*)");
  return nameMatches(name, kState);
}

bool belongsToStem(std::string_view name, std::string_view stem) {
  static const RE2 kEnding(R"((-\d+-of-\d+)?\.(safetensors|bin)(\.index\.json)?)");
  return lowercase(name).starts_with(stem) && nameMatches(name.substr(stem.size()), kEnding);
}

std::optional<ShardName> parseShardName(std::string_view name) {
  static const RE2 kShard(R"((?i)(.*)-(\d{1,6})-of-(\d{1,6})\.[^-]*)");
  ShardName shard;
  return RE2::FullMatch(name, kShard, &shard.stem, &shard.number, &shard.count) ? std::optional(shard) : std::nullopt;
}

}  // namespace weighbridge
