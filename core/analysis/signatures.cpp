#include "core/analysis/signatures.h"

#include "core/base/translation.h"

namespace weighbridge {

std::span<const Signature> allSignatures() {
  using A = Architecture;
  // clang-format off
  static const AnyModule kMambaInput{"in_proj", "in_proj_w", "ssm_in"};
  static const SizeRule kMambaWidth{&A::width, {{"mixer.out_proj", 0}, {"in_proj", 1}, {"in_proj_w", 0},
                                                {"out_proj_w", 1}, {"ssm_in", 1}}};
  static const SizeRule kS4Width{&A::width, {{"D", -1}, {"d", -1}, {"log_dt", 0}, {"inv_dt", 0}}};
  static const SizeRule kLlamaWidth{&A::width, {{"q_proj", 1}, {"qkv_proj", 1}, {"wq", 1}, {"attn_q", 1}, {"o_proj", 0},
                                                {"gate_proj", 1}, {"input_layernorm", 0}, {"attn_norm", 0}}};
  static const std::vector<Signature> kSignatures{
      {"unet", tr("Diffusion UNet"),
       {{{"time_emb_proj"}, {"down_blocks.0.resnets.0.conv1", "up_blocks.0.resnets.0.conv1"}},
        {{"emb_layers.1"}, {"input_blocks.0.0", "output_blocks.0.0.in_layers.2"}}},
       {}},
      {"mamba2", "Mamba-2",
       {{{"A_log", "a_log"}, {"dt_bias"}, kMambaInput}, {{"ssm_a"}, {"ssm_norm"}, kMambaInput}},
       {kMambaWidth,
        {&A::innerWidth, {{"out_proj", 1}, {"out_proj_w", 0}, {"ssm_out", 1}, {"mixer.norm", 0}}},
        {&A::heads, {{"A_log", 0}, {"a_log", 0}, {"ssm_a", 0}}}}},
      {"mamba", "Mamba",
       {{{"A_log", "a_log", "ssm_a"}, {"in_proj", "in_proj_w", "ssm_in", "x_proj", "dt_proj", "dt_proj_w"}},
        {{"mixer.x_proj"}, {"mixer.dt_proj"}}},
       {kMambaWidth,
        {&A::innerWidth, {{"A_log", -2}, {"a_log", -2}, {"ssm_a", -2}, {"mixer.out_proj", 1}, {"x_proj", 1}}},
        {&A::stateSize, {{"A_log", 1}, {"a_log", 1}, {"ssm_a", 1}}}}},
      // The S4 family stores one of each pair of conjugate states.
      {"s4", "S4",
       {{{"P"}, {"A_imag", "w_imag"}, {"inv_dt", "log_dt"}}},
       {kS4Width, {&A::stateSize, {{"A_imag", -1, 2}, {"w_imag", -1, 2}}}}},
      {"s4d", "S4D",
       {{{"log_A_real", "A_real", "inv_A_real"}, {"A_imag"}}, {{"lambda"}, {"B", "b"}, {"C", "c"}}},
       {kS4Width, {&A::stateSize, {{"A_imag", -1, 2}, {"lambda", -1}}}}},
      {"s5", "S5",
       {{{"Lambda_re"}, {"Lambda_im"}}, {{"Lambda"}, {"log_step"}}},
       {{&A::width, {{"D", -1}, {"B", 1}}}, {&A::stateSize, {{"Lambda_re", 0, 2}}}}},
      {"retnet", "RetNet",
       {{{"retention.q_proj", "retention.k_proj", "retention.v_proj", "retention.g_proj"}}},
       {{&A::width, {{"retention.q_proj", 1}, {"retention.k_proj", 1}, {"retention.g_proj", 1}}},
        {&A::heads, {{"retnet_rel_pos.decay", 0}}}}},
      {"rwkv", "RWKV",
       {{{"att.receptance", "attention.receptance", "time_mix_receptance"}}, {{"time_decay"}, {"time_first"}}},
       {{&A::width, {{"receptance", 1}, {"time_mix_receptance", 1}}},
        {&A::heads, {{"r_k", 0}, {"time_faaaa", 0}}}}},
      {"moe", tr("Mixture of experts"),
       {{{"experts.0.w1", "experts.0.up_proj", "experts.0.gate_proj", "experts.0.down_proj", "experts.expert_0.wi",
          "experts.gate_up_proj", "experts.down_proj", "experts.down_proj_blocks", "switch_mlp.up_proj",
          "block_sparse_moe.gate", "block_sparse_moe.input_linear", "ffn_up_exps", "ffn_gate_inp"}}},
       {kLlamaWidth,
        {&A::innerWidth, {{"experts.0.w1", 0}, {"experts.0.up_proj", 0}, {"ffn_up_exps", 1}}},
        {&A::experts, {{"mlp.gate", 0}, {"block_sparse_moe.gate", 0}, {"router", 0}, {"ffn_gate_inp", 0},
                       {"experts.down_proj", 0}}}}},
      {"t5", "T5",
       {{{"SelfAttention.q"}, {"SelfAttention.k", "DenseReluDense.wo"}}},
       {{&A::width, {{"SelfAttention.q", 1}}},
        {&A::innerWidth, {{"DenseReluDense.wo", 1}}},
        {&A::heads, {{"relative_attention_bias", 1}}}}},
      {"llama", tr("Llama-like"),
       {{{"mlp.gate_proj", "mlp.gate_up_proj"}, {"self_attn.q_proj", "self_attn.qkv_proj", "mlp.down_proj"}},
        {{"self_attn.o_proj"}, {"self_attn.q_proj", "self_attn.qkv_proj"}},
        {{"attention.wq"}, {"feed_forward.w1", "attention.wo"}},
        {{"ffn_gate"}, {"attn_q", "attn_qkv"}},
        {{"ff_proj"}, {"q_proj"}, {"attn_out"}}},
       {kLlamaWidth,
        {&A::innerWidth, {{"down_proj", 1}, {"gate_proj", 0}, {"feed_forward.w1", 0}, {"ffn_gate", 0}, {"ff_proj", 0}}}}},
      {"bart", "BART",
       {{{"self_attn.q_proj"}, {"encoder_attn.q_proj"}, {"layernorm_embedding"}}},
       {{&A::width, {{"q_proj", 1}}}, {&A::innerWidth, {{"fc1", 0}}}}},
      {"gpt2", "GPT-2",
       {{{"attn.c_attn"}, {"mlp.c_fc", "wpe"}}, {{"attn_qkv"}, {"position_embd"}, {"output_norm"}}},
       {{&A::width, {{"ln_1", 0}, {"attn.c_proj", 0}, {"wpe", 1}, {"position_embd", 1}}},
        {&A::innerWidth, {{"c_fc.bias", 0}, {"ffn_up", 0}}}}},
      {"distilbert", "DistilBERT",
       {{{"attention.q_lin"}, {"sa_layer_norm", "ffn.lin1"}}},
       {{&A::width, {{"q_lin", 1}}}, {&A::innerWidth, {{"ffn.lin1", 0}}}}},
      {"bert", "BERT",
       {{{"attention.self.query"},
         {"attention.output.LayerNorm", "attention.output.LayerNorm.gamma", "embeddings.word_embeddings"}}},
       {{&A::width, {{"self.query", 1}}}, {&A::innerWidth, {{"intermediate.dense", 0}}}}},
      {"vit", "ViT",
       {{{"layernorm_before", "attn.qkv", "attention.query", "self_attention.in_proj_weight"},
         {"cls_token", "class_token", "pos_embed"}}},
       {{&A::width, {{"cls_token", -1}, {"class_token", -1}, {"pos_embed", -1}}},
        {&A::innerWidth, {{"intermediate.dense", 0}, {"mlp.fc1", 0}}}}},
      {"resnet", "ResNet",
       {{{"layer1.0.conv1"}, {"layer1.0.bn1", "layer1.0.conv2"}},
        {{"stages.0.layers.0.layer.0.convolution"}, {"embedder.embedder.convolution"}}},
       {}},
      {"lora", tr("LoRA adapter"),
       {{{"lora_A", "lora_A.default", "lora_down", "lora.down", "to_q_lora.down", "lora_linear_layer.down", "lora_a",
          "lora_embedding_A", "lora_B", "lora_B.default", "lora_up"}}},
       {{&A::rank, {{"lora_A", 0}, {"lora_A.default", 0}, {"lora_down", 0}, {"lora.down", 0}, {"lora_a", -1}}},
        {&A::width, {{"q_proj.lora_A", 1}, {"c_attn.lora_A", 1}, {"query.lora_A", 1}}}}},
  };
  // clang-format on
  return kSignatures;
}

}  // namespace weighbridge
