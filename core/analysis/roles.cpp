#include "core/analysis/roles.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

struct RoleRule {
  Role role;
  /// Looked for anywhere in the lower-case name, which has a dot added at each end.
  std::vector<std::string_view> clues;
};

/// The first that matches counts.
const std::vector<RoleRule>& roleRules() {
  static const std::vector<RoleRule> kRules{
      {Role::Optimizer, {"exp_avg", "momentum_buffer"}},
      {Role::Adapter, {"lora_", ".lora."}},
      {Role::Norm, {"norm", ".ln_", ".ln1", ".ln2", ".bn", "_ln.", "running_", "num_batches"}},
      {Role::Experts, {"expert", "_exps."}},
      {Role::StateSpace, {".mixer.", "ssm", ".mamba.", "s4_", "a_log", "lambda", "_proj_w.", "conv1d_"}},
      {Role::Attention, {"attn", "attention", ".att.", "retention", ".q_proj", ".k_proj", ".v_proj", ".o_proj"}},
      {Role::Mlp,
       {"mlp", "ffn", "feed_forward", "densereludense", ".fc1", ".fc2", "intermediate", ".output.dense", ".ff"}},
      {Role::Head, {"head.", "classifier", ".cls.", "vocab_", "embed_out", "logits", ".score.", "pooler", ".fc."}},
      {Role::Embedding, {"emb", ".wte.", ".wpe.", ".shared.", "_token."}},
      {Role::Convolution, {"conv", "downsample"}},
  };
  return kRules;
}

}  // namespace

Role roleOf(std::string_view name) {
  const std::string dotted = "." + lowercase(name) + ".";
  if (isOptimizerState(std::string_view(dotted).substr(1))) return Role::Optimizer;
  for (const auto& [role, clues] : roleRules()) {
    if (std::ranges::any_of(clues, [&](auto clue) { return dotted.find(clue) != std::string::npos; })) return role;
  }
  return isTokenHead(name) ? Role::Head : Role::Other;
}

std::string nameOf(Role role) {
  static const std::array<std::string, kRoleCount> kNames{
      tr("embedding"), tr("norm"), tr("attention"), tr("state space"), tr("convolution"), tr("mlp"),
      tr("experts"),   tr("head"), tr("adapter"),   tr("optimizer"),   tr("other")};
  return kNames[static_cast<int>(role)];
}

bool isOptimizerState(std::string_view name) {
  return name.starts_with("optimizer") || name.starts_with("optim.") ||
         name.find(".optimizer") != std::string_view::npos;
}

bool isBuffer(std::string_view name, int rank) {
  static constexpr auto kBuffers =
      std::to_array<std::string_view>({"running_mean", "running_var", "num_batches_tracked", "inv_freq", "position_ids",
                                       "masked_bias", "causal_mask", "relative_position_index"});
  // GPT-2 and its descendants call their causal mask a bias.
  const bool isMask = rank == 4 && (endsInParts(name, "attn.bias") || endsInParts(name, "attention.bias"));
  return isMask || std::ranges::count(kBuffers, lastPartOf(name)) > 0;
}

bool isTokenEmbedding(std::string_view name) {
  static constexpr auto kModules = std::to_array<std::string_view>(
      {"embed_tokens", "wte", "word_embeddings", "tok_embeddings", "token_embd", "token_embedding", "tok_emb",
       "embed_in", "shared", "embedding", "embeddings", "embedding_w", "embed", "emb"});
  return std::ranges::any_of(kModules, [&](auto module) { return endsInParts(withoutWeight(name), module); });
}

bool isTokenHead(std::string_view name) {
  static constexpr auto kModules = std::to_array<std::string_view>(
      {"lm_head", "embed_out", "vocab_projector", "predictions.decoder", "lm_head.decoder"});
  return name == "output.weight" ||
         std::ranges::any_of(kModules, [&](auto module) { return endsInParts(withoutWeight(name), module); });
}

}  // namespace weighbridge
