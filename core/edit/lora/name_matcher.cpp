#include "core/edit/lora/name_matcher.h"

#include <re2/re2.h>

#include <array>

#include "core/base/text.h"

namespace weighbridge::lora {
namespace {

std::string_view firstPartOf(std::string_view name) {
  return name.substr(0, name.find('.') + 1);
}

/// The original Stable Diffusion code numbers a UNet's blocks in one run; diffusers nests them. Names are flat.
std::string withDiffusersBlocks(std::string name) {
  static const RE2 kBlock(R"((input_blocks|output_blocks|middle_block)_(\d{1,3})_(.*))");
  static const RE2 kPart(R"((\d)_(.*))");
  std::string side;
  std::string rest;
  int number = 0;
  int part = 0;
  if (!RE2::FullMatch(name, kBlock, &side, &number, &rest)) return name;
  if (side == "middle_block") {
    name = fmt::format("mid_block_{}_{}_{}", number == 1 ? "attentions" : "resnets", number / 2, rest);
  } else if (RE2::FullMatch(std::string(rest), kPart, &part, &rest)) {
    const bool down = side == "input_blocks";
    const int position = down ? number - 1 : number;
    const std::string block = fmt::format("{}_blocks_{}", down ? "down" : "up", position / 3);
    if (position < 0) return "conv_in_" + rest;
    if (rest.starts_with("op_")) return block + "_downsamplers_0_conv_" + rest.substr(3);
    if (rest.starts_with("conv_")) return block + "_upsamplers_0_" + rest;
    name = fmt::format("{}_{}_{}_{}", block, part == 0 ? "resnets" : "attentions", position % 3, rest);
  }
  constexpr auto kResidualParts =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"in_layers_2", "conv1"},
                                                                    {"out_layers_3", "conv2"},
                                                                    {"emb_layers_1", "time_emb_proj"},
                                                                    {"skip_connection", "conv_shortcut"}});
  for (const auto& [from, to] : kResidualParts) {
    if (const size_t at = name.find(from); at != std::string::npos) name.replace(at, from.size(), to);
  }
  return name;
}

struct PipelineName {
  /// Empty if the name does not say.
  std::string component;
  std::string path;
};

/// The form in which kohya's names, diffusers' and the original checkpoints' can be compared: kohya has turned dots
/// into underscores, and that cannot be undone.
PipelineName pipelineNameOf(std::string_view name) {
  static const std::array<std::pair<const char*, RE2>, 4> kComponents{{
      {"denoiser ", R"((?:(?:lora_)?(?:unet|transformer)|(?:model_)?diffusion_model)_(.*))"},
      {"text 2 ", R"((?:lora_te2|text_encoder_2)_(.*))"},
      {"text 3 ", R"((?:lora_te3|text_encoder_3)_(.*))"},
      {"text 1 ", R"((?:lora_te1?|text_encoder|(?:cond_stage_model|conditioner_embedders_0)_transformer)_(.*))"},
  }};
  PipelineName result{"", std::string(name)};
  std::ranges::replace_if(result.path, [](char letter) { return letter == '.' || letter == '/'; }, '_');
  for (const auto& [component, prefix] : kComponents) {
    // A lone denoiser's own "transformer_blocks" is no component.
    if (result.path.starts_with("transformer_blocks_") && !name.starts_with("transformer.")) break;
    if (!RE2::FullMatch(std::string(result.path), prefix, &result.path)) continue;
    result.component = component;
    break;
  }
  constexpr std::string_view kTextModel = "text_model_";
  if (result.path.starts_with(kTextModel)) result.path.erase(0, kTextModel.size());
  result.path = withDiffusersBlocks(std::move(result.path));
  return result;
}

}  // namespace

NameMatcher::NameMatcher(const std::vector<Entry>& entries, Dialect dialect) : entries_(entries) {
  for (int i = 0; i < std::ssize(entries); ++i) {
    if (!entries[i].tensor) continue;
    const std::string& name = entries[i].name;
    const std::string_view prefix = firstPartOf(name);
    byName_[name].push_back(i);
    byNameAfterPrefix_[name.substr(prefix.size())].push_back(i);
    basePrefixes_.emplace(prefix);
    if (dialect == Dialect::Kohya || dialect == Dialect::Diffusers) {
      const PipelineName flat = pipelineNameOf(name);
      byPipelineName_[flat.component + flat.path].push_back(i);
    }
  }
}

int NameMatcher::findIn(const Index& index, std::string_view key, std::string_view name) const {
  const auto found = index.find(std::string(key));
  if (found == index.end()) return -1;
  const std::vector<int>& fits = found->second;
  if (fits.size() > 1) {
    throw Error("The adapter's {} fits both {} and {}. Keep or rename one of them in an earlier step.", inQuotes(name),
                inQuotes(entries_[fits[0]].name), inQuotes(entries_[fits[1]].name));
  }
  return fits.front();
}

int NameMatcher::findWithOrWithoutPrefix(std::string_view name) {
  for (const Index* index : {&byName_, &byNameAfterPrefix_}) {
    if (const int entry = findIn(*index, name, name); entry >= 0) return entry;
  }
  // A prefix that the base uses, or a second one, tells two parts of a model apart and must not be ignored.
  const std::string prefix(firstPartOf(name));
  if (basePrefixes_.contains(prefix) || (!omittedPrefix_.empty() && prefix != omittedPrefix_)) return -1;
  const int entry = findIn(byName_, name.substr(prefix.size()), name);
  if (entry >= 0) omittedPrefix_ = prefix;
  return entry;
}

int NameMatcher::find(std::string_view name) {
  if (!byPipelineName_.empty()) {
    const PipelineName flat = pipelineNameOf(name);
    for (const std::string& key : {flat.component + flat.path, flat.path}) {
      if (const int entry = findIn(byPipelineName_, key, name); entry >= 0) return entry;
    }
  }
  // transformers runs a multimodal model's text layers under this name, and saves them under one of the older two.
  if (constexpr std::string_view kRunsAs = "model.language_model."; name.starts_with(kRunsAs)) {
    for (const std::string_view savedAs : std::array<std::string_view, 3>{kRunsAs, "language_model.model.", "model."}) {
      if (const int entry = findExactly(fmt::format("{}{}", savedAs, name.substr(kRunsAs.size()))); entry >= 0)
        return entry;
    }
  }
  // Trainers that keep the model in an attribute put "model." before its own names.
  const int entry = findWithOrWithoutPrefix(name);
  return entry < 0 && name.starts_with("model.") ? findWithOrWithoutPrefix(name.substr(name.find('.') + 1)) : entry;
}

}  // namespace weighbridge::lora
