#include <set>

#include "core/base/translation.h"
#include "core/edit/pattern.h"
#include "core/edit/presets/preset.h"

// The presets that give a family of models the names that another runtime expects.
namespace weighbridge {
namespace {

/// Renames `from` under whatever prefixes it has, and drops them.
void renameUnderAnyPrefix(Expansion& expansion, const std::string& from, const std::string& to,
                          bool transpose = false) {
  std::set<std::string> prefixes;
  if (expansion.has(from)) prefixes.emplace();
  const Pattern nested("*." + from);
  for (const Entry& entry : expansion.result().entries()) {
    if (const auto captures = nested.captures(entry.name)) prefixes.insert(Pattern::escape(captures->front()) + ".");
  }
  for (const std::string& prefix : prefixes) {
    Step step{"rename", {{"from", prefix + from}, {"to", to}}};
    if (transpose) step.fields["transpose"] = true;
    expansion.add(std::move(step));
  }
}

void expandMamba(Expansion& expansion, std::string_view /*argument*/) {
  const std::string mixer = "layers.{n}.mixer.";
  const std::string layer = "layer_{n}.";
  if (!expansion.has("*" + mixer + "*")) return;
  for (const std::string module : {"in_proj", "out_proj", "dt_proj", "conv1d"}) {
    renameUnderAnyPrefix(expansion, fmt::format("{}{}.weight", mixer, module), layer + module + "_w",
                         module != "conv1d");
    renameUnderAnyPrefix(expansion, fmt::format("{}{}.bias", mixer, module), layer + module + "_b");
  }
  renameUnderAnyPrefix(expansion, mixer + "A_log", layer + "a_log");
  renameUnderAnyPrefix(expansion, mixer + "D", layer + "d_param");
  renameUnderAnyPrefix(expansion, "layers.{n}.norm.weight", layer + "norm_w");
  renameUnderAnyPrefix(expansion, "layers.{n}.norm.bias", layer + "norm_b");
  renameUnderAnyPrefix(expansion, "embedding.weight", "embedding_w");
  renameUnderAnyPrefix(expansion, "embeddings.weight", "embedding_w");
  renameUnderAnyPrefix(expansion, "lm_head.weight", "output_w", true);
}

void expandS4d(Expansion& expansion, std::string_view /*argument*/) {
  for (const std::string module : {"input_proj", "output_proj"}) {
    const std::string from = "layers.{n}." + module;
    const std::string to = "layer_{n}." + module;
    renameUnderAnyPrefix(expansion, from, to, true);
    renameUnderAnyPrefix(expansion, from + ".weight", to, true);
    renameUnderAnyPrefix(expansion, from + ".bias", to + "_b");
  }
  for (const auto& [from, to] : {std::pair{"lambda", "lambda"}, {"B", "b"}, {"C", "c"}, {"D", "d"}}) {
    renameUnderAnyPrefix(expansion, std::string("layers.{n}.") + from, std::string("layer_{n}.") + to);
  }
}

void expandLlada(Expansion& expansion, std::string_view /*argument*/) {
  for (const std::string block : {"*blocks.{n}.", "*layers.{n}.", "*block_groups.{n}.{m}."}) {
    for (const auto& [from, to] : {std::pair{"q_proj", "self_attn.q_proj"},
                                   {"k_proj", "self_attn.k_proj"},
                                   {"v_proj", "self_attn.v_proj"},
                                   {"attn_out", "self_attn.o_proj"},
                                   {"attn_norm", "input_layernorm"},
                                   {"ff_norm", "post_attention_layernorm"},
                                   {"ff_proj", "mlp.gate_proj"},
                                   {"up_proj", "mlp.up_proj"},
                                   {"ff_out", "mlp.down_proj"}}) {
      const std::string pattern = block + from + ".*";
      if (expansion.has(pattern)) expansion.add({"rename", {{"from", pattern}, {"to", block + to + ".*"}}});
    }
  }
  renameUnderAnyPrefix(expansion, "transformer.ff_out.weight", "lm_head.weight");
}

}  // namespace

const Preset& mambaPreset() {
  static const Preset kPreset{"mamba",
                              tr("Mamba to flat names"),
                              tr("Turns layers.N.mixer.in_proj.weight into layer_N.in_proj_w, transposed, and so on."),
                              "",
                              [](const Checkpoint& checkpoint) { return anyNameMatches(checkpoint, "*.mixer.A_log"); },
                              expandMamba};
  return kPreset;
}

const Preset& s4dPreset() {
  static const Preset kPreset{
      "s4d",
      tr("S4D to flat names"),
      tr("Turns layers.N.input_proj.weight into layer_N.input_proj, transposed, and so on."),
      "",
      [](const Checkpoint& checkpoint) { return anyNameMatches(checkpoint, "*layers.{n}.lambda"); },
      expandS4d};
  return kPreset;
}

const Preset& lladaPreset() {
  static const Preset kPreset{
      "llada",
      tr("LLaDA to Llama names"),
      tr("Turns blocks.N.attn_out into blocks.N.self_attn.o_proj, ff_out into mlp.down_proj, and so on."),
      "",
      [](const Checkpoint& checkpoint) { return anyNameMatches(checkpoint, "*.ff_out.weight"); },
      expandLlada};
  return kPreset;
}

}  // namespace weighbridge
