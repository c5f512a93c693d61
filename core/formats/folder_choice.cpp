#include "core/formats/folder_choice.h"

#include <re2/re2.h>

#include <map>
#include <set>

#include "core/base/text.h"
#include "core/formats/folder_listing.h"
#include "core/formats/format.h"

namespace weighbridge {
namespace {

using Names = std::vector<std::string>;

/// "model.fp16.safetensors" is the variant "fp16" of "model.safetensors".
struct Variant {
  std::string plainName;
  /// Lower is preferred: the plain file, then fp16, and then the others by name.
  std::string rank;
};

Variant variantOf(const std::string& name) {
  static const RE2 kVariant(R"((.*)\.((?:bf|fp|f|b?float)\d+\w*|ema|non_ema)([.-].*))");
  std::string before;
  std::string variant;
  std::string after;
  if (!RE2::FullMatch(lowercase(name), kVariant, &before, &variant, &after)) return {lowercase(name), ""};
  return {before + after, variant == "fp16" ? " " : variant};
}

std::string findUsualName(const Names& names) {
  static const Names kInOrder{"model.safetensors",
                              "model.safetensors.index.json",
                              "pytorch_model.bin",
                              "pytorch_model.bin.index.json",
                              "adapter_model.safetensors",
                              "adapter_model.bin",
                              "diffusion_pytorch_model.safetensors",
                              "diffusion_pytorch_model.safetensors.index.json",
                              "diffusion_pytorch_model.bin",
                              "diffusion_pytorch_model.bin.index.json"};
  std::set<std::tuple<std::string, ptrdiff_t, bool, std::string>> found;
  for (const std::string& name : names) {
    const Variant variant = variantOf(name);
    const auto usual = std::ranges::find(kInOrder, variant.plainName);
    if (usual != kInOrder.end()) found.emplace(variant.rank, usual - kInOrder.begin(), name != lowercase(name), name);
  }
  return found.empty() ? "" : std::get<3>(*found.begin());
}

Names withExtension(Names names, std::string_view extension) {
  std::erase_if(names, [&](const std::string& name) { return !lowercase(name).ends_with(extension); });
  return names;
}

/// Every file, except those that are another copy of the same weights.
Names withoutSecondCopies(Names names) {
  const auto isConsolidated = [](const std::string& name) { return lowercase(name).starts_with("consolidated"); };
  if (std::ranges::any_of(names, [&](const auto& name) { return !isConsolidated(name) && parseShardName(name); })) {
    std::erase_if(names, isConsolidated);
  }
  const auto stemOf = [](const std::string& name) {
    const std::string plain = variantOf(name).plainName;
    const std::optional<ShardName> shard = parseShardName(plain);
    return shard ? shard->stem : plain.substr(0, plain.rfind('.'));
  };
  std::map<std::string, std::set<std::string>> ranksByStem;
  for (const std::string& name : names) ranksByStem[stemOf(name)].insert(variantOf(name).rank);
  std::erase_if(names, [&](const auto& name) { return variantOf(name).rank != *ranksByStem[stemOf(name)].begin(); });
  return names;
}

Names theOnlyModel(const Path& folder, const Names& candidates) {
  Names series = seriesOf(candidates.front(), candidates);
  if (series.size() == candidates.size()) return series;
  throw Error("{} holds several checkpoints: {}. Open one of them.", inQuotes(folder.string()),
              listSome(candidates, 6));
}

}  // namespace

std::vector<std::string> chooseWeightFiles(const Path& folder, const std::vector<std::string>& names) {
  if (std::string usual = findUsualName(names); !usual.empty()) return {std::move(usual)};
  Names weights = names;
  std::erase_if(weights, [](const std::string& name) { return !isWeightsName(name) || !formatOfOutput(name); });
  if (Names found = withExtension(weights, ".safetensors"); !found.empty())
    return withoutSecondCopies(std::move(found));
  if (Names found = withExtension(weights, ".gguf"); !found.empty()) {
    // A vision model's projector lies beside the model proper.
    const auto isProjector = [](const std::string& name) {
      return lowercase(name).find("mmproj") != std::string::npos;
    };
    if (!std::ranges::all_of(found, isProjector)) std::erase_if(found, isProjector);
    return theOnlyModel(folder, found);
  }
  return withExtension(weights, ".npy") == weights ? weights : theOnlyModel(folder, weights);
}

std::vector<std::string> seriesOf(const std::string& name, const std::vector<std::string>& names) {
  const std::optional<ShardName> shard = parseShardName(name);
  if (!shard) return {name};
  Names series;
  std::ranges::copy_if(names, std::back_inserter(series), [&](const std::string& other) {
    const std::optional<ShardName> candidate = parseShardName(other);
    return candidate && candidate->stem == shard->stem && candidate->count == shard->count &&
           lowercase(Path(other).extension().string()) == lowercase(Path(name).extension().string());
  });
  return series;
}

}  // namespace weighbridge
