#include "core/edit/config_upkeep.h"

#include <map>

#include "core/formats/tied_head.h"

namespace weighbridge {
namespace {

/// The config, and those of a multimodal model's parts.
std::vector<Json*> configLevels(Json& config) {
  if (!config.is_object()) return {};
  std::vector<Json*> levels{&config};
  for (const auto& [key, value] : config.items()) {
    if (key.ends_with("_config") && key != "quantization_config" && value.is_object()) levels.push_back(&value);
  }
  return levels;
}

/// Among the entries that count; empty if none does.
std::optional<DType> dtypeOfMostParameters(const Draft& draft, bool (*counts)(const Entry&)) {
  std::map<DType, int64_t> parameters;
  for (const Entry& entry : draft.entries) {
    if (entry.tensor && counts(entry)) parameters[entry.tensor->dtype()] += entry.tensor->count();
  }
  const auto most = std::ranges::max_element(parameters, {}, [](const auto& pair) { return pair.second; });
  return most == parameters.end() ? std::nullopt : std::optional(most->first);
}

/// As PyTorch spells it; empty if there are no ordinary floats.
std::string_view prevailingDType(const Draft& draft) {
  static const std::map<DType, std::string_view> kSpellings{
      {DType::F16, "float16"}, {DType::BF16, "bfloat16"}, {DType::F32, "float32"}, {DType::F64, "float64"}};
  const auto dtype = dtypeOfMostParameters(
      draft, [](const Entry& entry) { return !entry.isAlias && kSpellings.contains(entry.tensor->dtype()); });
  return dtype ? kSpellings.at(*dtype) : "";
}

void updateVocabularySize(const Draft& before, Draft& after) {
  const int now = findHeadAndEmbedding(after).embedding;
  if (now < 0 || after.entries[now].tensor->rank() != 2) return;
  const Shape& shape = after.entries[now].tensor->shape();
  if (const int then = findHeadAndEmbedding(before).embedding; then >= 0) {
    const Shape& old = before.entries[then].tensor->shape();
    if (old.size() != 2 || old[0] == shape[0] || old[1] != shape[1]) return;
  } else if (!after.entries[now].sources.empty()) {
    return;
  }
  if (after.config.contains("vocab_size")) after.config["vocab_size"] = shape[0];
  if (member(after.config, "text_config").contains("vocab_size")) after.config["text_config"]["vocab_size"] = shape[0];
}

/// A GGUF names the type of its matrices with one of llama.cpp's file types.
void declareGgufFileType(Draft& draft) {
  static const std::map<DType, int> kFileTypes{{DType::F32, 0}, {DType::F16, 1}, {DType::BF16, 32}};
  const auto declared = std::ranges::find(draft.metadata, "general.file_type", &MetadataEntry::key);
  if (declared == draft.metadata.end()) return;
  const auto dtype = dtypeOfMostParameters(draft, [](const Entry& entry) { return entry.tensor->rank() > 1; });
  if (dtype && kFileTypes.contains(*dtype)) *declared = {declared->key, kFileTypes.at(*dtype), declared->storedType};
}

}  // namespace

void keepConfigTrue(const Draft& before, Draft& after) {
  if (!after.config.is_object()) return;
  updateTieFlag(before, after);
  updateVocabularySize(before, after);
  if (prevailingDType(before) != prevailingDType(after)) declareDType(after);
}

void adoptSideFiles(Draft& draft, const Checkpoint& model, bool isQuantized) {
  draft.origin.folder = model.origin().folder;
  draft.origin.sideFiles = model.origin().sideFiles;
  draft.config = draft.origin.config = model.origin().config;
  Draft remaining{.entries = draft.entries, .config = draft.config};
  std::erase_if(remaining.entries, [](const Entry& entry) { return !entry.tensor; });
  if (const HeadAndEmbedding found = findHeadAndEmbedding(remaining); found.head >= 0)
    setTieFlag(draft.config, found.tied);
  declareDType(draft);
  if (!isQuantized) declareDequantized(draft.config, {}, false);
}

void declareDType(Draft& draft) {
  declareGgufFileType(draft);
  const std::string_view dtype = prevailingDType(draft);
  for (Json* level : configLevels(draft.config)) {
    for (const char* key : {"dtype", "torch_dtype"}) {
      if (!dtype.empty() && member(*level, key).is_string()) (*level)[key] = dtype;
    }
  }
}

void declareDequantized(Json& config, const std::vector<std::string>& weights, bool othersRemain) {
  std::vector<Json*> levels = configLevels(config);
  // Innermost first, since taking a key out of the top level moves the others.
  std::ranges::reverse(levels);
  for (Json* level : levels) {
    if (!member(*level, "quantization_config").is_object()) continue;
    if (!othersRemain) {
      level->erase("quantization_config");
      continue;
    }
    Json& settings = (*level)["quantization_config"];
    Json& exempt = settings[settings.contains("config_groups") ? "ignore" : "modules_to_not_convert"];
    if (!exempt.is_array()) exempt = Json::array();
    for (const std::string& name : weights) exempt.push_back(name.substr(0, name.rfind(".weight")));
  }
}

}  // namespace weighbridge
