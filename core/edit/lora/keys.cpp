#include "core/edit/lora/keys.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "core/tensor/names.h"

namespace weighbridge::lora {
namespace {

struct Spelling {
  std::string_view marker;
  KeyRole role;
  Dialect dialect = Dialect::Peft;
  bool isEmbedding = false;
};

/// What follows a module's path. An adapter's name, and then ".weight", may follow in turn.
constexpr auto kSpellings = std::to_array<Spelling>({
    {".lora_A", KeyRole::FactorA},
    {".lora_B", KeyRole::FactorB},
    {".lora_embedding_A", KeyRole::FactorA, Dialect::Peft, true},
    {".lora_embedding_B", KeyRole::FactorB, Dialect::Peft, true},
    {".lora_magnitude_vector", KeyRole::Magnitude},
    {".token_adapter.trainable_tokens_delta", KeyRole::TokenRows},
    {".lora_down", KeyRole::FactorA, Dialect::Kohya},
    {".lora_up", KeyRole::FactorB, Dialect::Kohya},
    {".dora_scale", KeyRole::Magnitude, Dialect::Kohya},
    {".lora.down", KeyRole::FactorA, Dialect::Diffusers},
    {".lora.up", KeyRole::FactorB, Dialect::Diffusers},
    {"_lora.down", KeyRole::FactorA, Dialect::Diffusers},
    {"_lora.up", KeyRole::FactorB, Dialect::Diffusers},
    {".lora_linear_layer.down", KeyRole::FactorA, Dialect::Diffusers},
    {".lora_linear_layer.up", KeyRole::FactorB, Dialect::Diffusers},
    {".lora_a", KeyRole::FactorA, Dialect::Mlx},
    {".lora_b", KeyRole::FactorB, Dialect::Mlx},
});

bool removeEnd(std::string_view& text, std::string_view end) {
  if (!text.ends_with(end)) return false;
  text.remove_suffix(end.size());
  return true;
}

/// Early diffusers kept factors in attention processors, under names of their own.
std::string withoutProcessor(std::string path) {
  static const RE2 kProcessor(R"(\.processor\.(to_(q|k|v|out))$)");
  static const RE2 kTextAttention(R"((\.self_attn)\.to_(q|k|v|out)$)");
  RE2::Replace(&path, kProcessor, R"(.\1)");
  RE2::Replace(&path, kTextAttention, R"(\1.\2_proj)");
  return path.ends_with(".to_out") ? path + ".0" : path;
}

Key parseOrdinaryKey(std::string_view name) {
  static const RE2 kTrained(R"(\.modules_to_save(\.default)?\.)");
  static const RE2 kBase(R"((\.token_adapter)?(\.base_layer)+\.|\.original_module\.)");
  Key key{.path = std::string(name)};
  if (RE2::Replace(&key.path, kBase, ".")) key.role = KeyRole::BaseCopy;
  if (RE2::Replace(&key.path, kTrained, ".")) key.role = KeyRole::TrainedCopy;
  return key;
}

}  // namespace

std::string_view nameOf(Dialect dialect) {
  constexpr std::array<std::string_view, 4> kNames{"PEFT", "kohya", "diffusers", "mlx-lm"};
  return kNames[static_cast<int>(dialect)];
}

Key parseKey(std::string_view name) {
  constexpr std::string_view kPeftPrefix = "base_model.model.";
  if (name.starts_with(kPeftPrefix)) name.remove_prefix(kPeftPrefix.size());
  if (name.ends_with(".alpha")) return {KeyRole::Alpha, std::string(parentOf(name)), Dialect::Kohya};
  std::string_view stem = name;
  const bool isBias = !removeEnd(stem, ".weight") && removeEnd(stem, ".bias");
  for (const Spelling& spelling : kSpellings) {
    std::string_view path = stem;
    std::string_view adapterName;
    if (!removeEnd(path, spelling.marker)) {
      path = parentOf(stem);
      if (spelling.dialect != Dialect::Peft || !removeEnd(path, spelling.marker)) continue;
      adapterName = stem.substr(parentOf(stem).size() + 1);
    }
    if (isBias && spelling.role != KeyRole::FactorB) break;
    return {isBias ? KeyRole::BiasOfB : spelling.role,
            spelling.dialect == Dialect::Diffusers ? withoutProcessor(std::string(path)) : std::string(path),
            spelling.dialect, spelling.isEmbedding, std::string(adapterName)};
  }
  return parseOrdinaryKey(name);
}

bool isFactorName(std::string_view name) {
  if (name.find("lora") == std::string_view::npos) return false;
  const KeyRole role = parseKey(name).role;
  return role == KeyRole::FactorA || role == KeyRole::FactorB;
}

std::string_view otherAdapterKind(std::string_view name) {
  constexpr auto kKinds = std::to_array<std::pair<std::string_view, std::string_view>>({
      {".hada_", "LoHa"},
      {".lokr_", "LoKr"},
      {".lora_mid", "Tucker-decomposed LoCon"},
      {".lora_E", "AdaLoRA"},
      {".ia3_l", "IA³"},
      {".oft_", "OFT"},
      {".boft_", "BOFT"},
      {".vera_", "VeRA"},
      {"prompt_embeddings", "prompt tuning"},
  });
  for (const auto& [marker, kind] : kKinds) {
    if (name.find(marker) != std::string_view::npos) return kind;
  }
  return {};
}

bool isInPipelineComponent(std::string_view path) {
  static const RE2 kComponent(R"((unet|transformer|diffusion_model|text_encoder(_\d)?)\..*)");
  // Several language models call their body "transformer" too.
  static const RE2 kLanguageModel(R"(transformer\.((h|wte|wpe|layers?|encoder|word_embeddings|ff_out)(\..*)?)"
                                  R"(|blocks\.\d+\.(\w+_proj|attn_out|ff_out|attn\.Wqkv|(attn|ffn)\.\w+_proj)))");
  return RE2::FullMatch(path, kComponent) && !RE2::FullMatch(path, kLanguageModel);
}

}  // namespace weighbridge::lora
