#include "core/compare/gguf_names.h"

#include <array>

#include "core/analysis/gguf_settings.h"
#include "core/analysis/roles.h"
#include "core/base/translation.h"
#include "core/compare/derived_tensors.h"
#include "core/io/values.h"
#include "core/io/views.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

struct GgufModule {
  std::string_view source;
  std::string_view gguf;
};

/// Matched against the end of a module's path; the first match counts.
constexpr auto kOuterModules = std::to_array<GgufModule>({
    {"embed_tokens", "token_embd"},
    {"wte", "token_embd"},
    {"word_embeddings", "token_embd"},
    {"embed_in", "token_embd"},
    {"backbone.embeddings", "token_embd"},
    {"backbone.embedding", "token_embd"},
    {"word_embeddings_layernorm", "token_embd_norm"},
    {"embeddings.LayerNorm", "token_embd_norm"},
    {"token_type_embeddings", "token_types"},
    {"wpe", "position_embd"},
    {"position_embeddings", "position_embd"},
    {"lm_head", "output"},
    {"embed_out", "output"},
    {"norm", "output_norm"},
    {"ln_f", "output_norm"},
    {"norm_f", "output_norm"},
    {"final_layer_norm", "output_norm"},
    {"final_layernorm", "output_norm"},
});

constexpr auto kLayerModules = std::to_array<GgufModule>({
    {"input_layernorm", "attn_norm"},
    {"ln_1", "attn_norm"},
    {"norm", "attn_norm"},
    {"self_attn.q_proj", "attn_q"},
    {"self_attn.k_proj", "attn_k"},
    {"self_attn.v_proj", "attn_v"},
    {"self_attn.q_norm", "attn_q_norm"},
    {"self_attn.k_norm", "attn_k_norm"},
    {"self_attn.qkv_proj", "attn_qkv"},
    {"self_attn.o_proj", "attn_output"},
    {"self_attn.dense", "attn_output"},
    {"attn.c_attn", "attn_qkv"},
    {"attn.c_proj", "attn_output"},
    {"attention.query_key_value", "attn_qkv"},
    {"attention.dense", "attn_output"},
    {"self_attention.query_key_value", "attn_qkv"},
    {"self_attention.dense", "attn_output"},
    {"attention.self.query", "attn_q"},
    {"attention.self.key", "attn_k"},
    {"attention.self.value", "attn_v"},
    {"attention.output.dense", "attn_output"},
    {"attention.output.LayerNorm", "attn_output_norm"},
    {"intermediate.dense", "ffn_up"},
    {"output.dense", "ffn_down"},
    {"output.LayerNorm", "layer_output_norm"},
    {"post_attention_layernorm", "ffn_norm"},
    {"pre_feedforward_layernorm", "ffn_norm"},
    {"post_feedforward_layernorm", "post_ffw_norm"},
    {"ln_2", "ffn_norm"},
    {"mlp.gate_proj", "ffn_gate"},
    {"mlp.up_proj", "ffn_up"},
    {"mlp.gate_up_proj", "ffn_up"},
    {"mlp.down_proj", "ffn_down"},
    {"mlp.c_fc", "ffn_up"},
    {"mlp.c_proj", "ffn_down"},
    {"mlp.fc1", "ffn_up"},
    {"mlp.fc2", "ffn_down"},
    {"mlp.dense_h_to_4h", "ffn_up"},
    {"mlp.dense_4h_to_h", "ffn_down"},
    {"mlp.gate", "ffn_gate_inp"},
    {"block_sparse_moe.gate", "ffn_gate_inp"},
    {"mixer.in_proj", "ssm_in"},
    {"mixer.conv1d", "ssm_conv1d"},
    {"mixer.x_proj", "ssm_x"},
    {"mixer.dt_proj", "ssm_dt"},
    {"mixer.out_proj", "ssm_out"},
    {"mixer.norm", "ssm_norm"},
    {"mixer.A_log", "ssm_a"},
    {"mixer.D", "ssm_d"},
});

void undoRopePermutation(const Checkpoint& gguf, bool ofKeys, UndoneConversion& undone) {
  const int64_t heads = ggufHeadCount(gguf, ofKeys);
  const int64_t rows = undone.tensor->rank() > 0 ? undone.tensor->shape().front() : 0;
  undone.wasRopePermuted = heads > 0 && rows > 0 && rows % heads == 0 && rows / heads % 2 == 0;
  if (undone.wasRopePermuted) {
    undone.tensor = ropePermuted(undone.tensor, rows / heads, RopeOrder::Halves);
  } else {
    undone.remaining = tr("GGUF reorders these rows, and its head count does not say how");
  }
}

std::string remainingChange(std::string_view architecture, std::string_view name) {
  if (architecture.starts_with("gemma") && name.ends_with("norm.weight")) return tr("GGUF adds 1 to Gemma's norms");
  if (name.ends_with(".ssm_a")) return tr("GGUF stores −exp(A_log)");
  const bool regroups = architecture == "bloom" || architecture == "gptneox" || architecture == "falcon";
  return regroups && name.find(".attn_qkv.") != std::string_view::npos ? tr("GGUF regroups these rows") : "";
}

}  // namespace

std::string ggufNameOf(std::string_view name, std::string_view architecture) {
  const std::string_view ending = name.ends_with(".weight") ? ".weight" : name.ends_with(".bias") ? ".bias" : "";
  name.remove_suffix(ending.size());
  const auto layer = splitAtLayer(name);
  if (!layer) {
    const auto* found = std::ranges::find_if(kOuterModules, [&](const auto& m) { return endsInParts(name, m.source); });
    return found == kOuterModules.end() ? "" : fmt::format("{}{}", found->gguf, ending);
  }
  const auto* found = std::ranges::find(kLayerModules, layer->part, &GgufModule::source);
  if (found == kLayerModules.end()) return {};
  // From Gemma 2 on, this norm really follows the attention instead of preceding the MLP.
  const bool isSandwiched =
      found->source == "post_attention_layernorm" && architecture.starts_with("gemma") && architecture != "gemma";
  return fmt::format("blk.{}.{}{}", layer->layer, isSandwiched ? "post_attention_norm" : found->gguf, ending);
}

UndoneConversion undoGgufConversion(const Checkpoint& gguf, const Entry& entry, std::string_view architecture,
                                    const Shape& sourceShape) {
  UndoneConversion undone{.tensor = entry.tensor, .remaining = remainingChange(architecture, entry.name)};
  if (!whyNoValues(*entry.tensor).empty()) return undone;
  const bool isKeys = entry.name.find(".attn_k.") != std::string::npos;
  const auto squeezed = [](Shape shape) {
    std::erase(shape, 1);
    return shape;
  };
  if (architecture == "llama" && (isKeys || entry.name.find(".attn_q.") != std::string::npos)) {
    undoRopePermutation(gguf, isKeys, undone);
  } else if (architecture == "gpt2" && entry.name.starts_with("blk.") && entry.tensor->rank() == 2) {
    undone.tensor = permuted(asFloat32(entry.tensor), {1, 0});
    undone.wasTransposed = true;
  } else if (entry.tensor->shape() != sourceShape && squeezed(entry.tensor->shape()) == squeezed(sourceShape)) {
    undone.tensor = reshaped(asFloat32(entry.tensor), sourceShape);
  }
  return undone;
}

}  // namespace weighbridge
