#include "core/analysis/architecture.h"
#include "core/analysis/checks.h"
#include "core/analysis/layer_grid.h"
#include "core/analysis/roles.h"
#include "core/analysis/vocabulary.h"
#include "core/formats/open.h"
#include "core/tensor/names.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class FindingsTest : public Test {
  Q_OBJECT

  using Shapes = std::vector<std::pair<std::string, Shape>>;

  /// "{}" in a name stands for each of the layers.
  static NamedTensors model(const Shapes& shapes, const Shape& layers = {0, 1}) {
    NamedTensors tensors;
    for (const auto& [name, shape] : shapes) {
      for (const int64_t layer : name.find("{}") == std::string::npos ? Shape{0} : layers) {
        tensors.emplace_back(fmt::format(fmt::runtime(name), layer), noise(shape, tensors.size()));
      }
    }
    return tensors;
  }

  static NamedTensors llama(const Shape& layers = {0, 1}) {
    return model({{"model.embed_tokens.weight", {10, 8}},
                  {"model.layers.{}.self_attn.q_proj.weight", {8, 8}},
                  {"model.layers.{}.self_attn.k_proj.weight", {4, 8}},
                  {"model.layers.{}.mlp.gate_proj.weight", {12, 8}}},
                 layers);
  }

  static Findings check(const NamedTensors& tensors, const char* config = "null") {
    Progress progress;
    return checkEverything(checkpointOf(tensors, Json::parse(config)), progress);
  }

 private slots:
  void familiesComeFromNamesAndShapesInAnyOrder() {
    const std::vector<std::pair<std::string, Shapes>> cases{
        {"Mamba: 2 layers, width 8, inner width 16, state size 4",
         {{"layers.{}.mixer.in_proj.weight", {32, 8}}, {"layers.{}.mixer.A_log", {16, 4}}}},
        {"Mamba: 2 layers, width 8, inner width 16, state size 4, vocabulary 9",
         {{"layer_{}.in_proj_w", {8, 32}}, {"layer_{}.a_log", {16, 4}}, {"embedding_w", {9, 8}}}},
        {"Mamba-2: 2 layers, width 8, 4 heads",
         {{"b.{}.mixer.in_proj.weight", {44, 8}}, {"b.{}.mixer.A_log", {4}}, {"b.{}.mixer.dt_bias", {4}}}},
        {"S4D: 2 layers, width 8, state size 4",
         {{"layers.{}.lambda", {4}}, {"layers.{}.B", {4, 8}}, {"layers.{}.C", {8, 4}}, {"layers.{}.D", {8}}}},
        {"S4: width 8, state size 6", {{"kernel.P", {1, 8, 3, 2}}, {"kernel.A_imag", {8, 3}}, {"kernel.inv_dt", {8}}}},
        {"S5: 2 layers, state size 8", {{"layers_{}.seq.Lambda_re", {4}}, {"layers_{}.seq.Lambda_im", {4}}}},
        {"RetNet: 2 layers, width 8", {{"layers.{}.retention.g_proj.weight", {16, 8}}}},
        {"RWKV: 2 layers, width 8", {{"blocks.{}.att.receptance.weight", {8, 8}}}},
        {"Mixture of experts: 2 layers, 3 experts",
         {{"layers.{}.mlp.experts.0.up_proj.weight", {6, 8}}, {"layers.{}.mlp.gate.weight", {3, 8}}}},
        {"T5: 2 + 1 layers, width 8",
         {{"encoder.block.{}.layer.0.SelfAttention.q.weight", {8, 8}},
          {"decoder.block.0.layer.0.SelfAttention.q.weight", {8, 8}},
          {"decoder.block.0.layer.0.SelfAttention.k.weight", {8, 8}}}},
        {"GPT-2: 2 layers, width 8", {{"h.{}.attn.c_attn.weight", {8, 24}}, {"wpe.weight", {5, 8}}}},
        {"ViT: 2 layers, width 8", {{"blocks.{}.attn.qkv.weight", {24, 8}}, {"cls_token", {1, 1, 8}}}},
        {"ResNet: 2 blocks", {{"layer1.{}.conv1.weight", {2, 2, 3, 3}}, {"layer1.{}.bn1.weight", {2}}}},
        {"Diffusion UNet", {{"input_blocks.0.0.weight", {2}}, {"input_blocks.1.0.emb_layers.1.weight", {2, 2}}}},
        {"LoRA adapter: 2 layers, width 8, rank 2", {{"m.layers.{}.self_attn.q_proj.lora_A.weight", {2, 8}}}},
        {"", {{"layers.{}.self_attn.q_proj.weight", {8, 8}}, {"layers.{}.fc1.weight", {8, 8}}}},
        {"", {{"layers.{}.lambda", {4}}, {"premixer.A_logit", {4}}}},
    };
    for (const auto& [summary, shapes] : cases) {
      NamedTensors tensors = model(shapes);
      QCOMPARE(QString::fromStdString(architectureOf(checkpointOf(tensors)).summary()), summary.c_str());
      std::ranges::reverse(tensors);
      QCOMPARE(architectureOf(checkpointOf(tensors)).summary(), summary);
    }
  }

  void aConfigRefinesAndNeverOverrules() {
    const char* config = R"({"model_type": "llama", "num_attention_heads": 4.0, "num_key_value_heads": 2,
                             "num_hidden_layers": 5})";
    QCOMPARE(architectureOf(checkpointOf(llama(), Json::parse(config))).summary(),
             "Llama: 2 layers, width 8, 4 heads, 2 KV heads, vocabulary 10");
    VERIFY_CONTAINS(check(llama(), config).at(0).message, "num_hidden_layers to 5, but the tensors have layers = 2");
    QCOMPARE(codesOf(check(llama(), R"({"num_attention_heads": 4, "num_key_value_heads": 4})")),
             Names{"config_mismatch"});
    QCOMPARE(codesOf(check(llama(), R"({"hidden_size": 8, "vocab_size": 10, "num_attention_heads": "x"})")), Names{});
  }

  void nonFiniteValuesHaveCoordinates() {
    const Findings found =
        check({{"mask", floats({0, -INFINITY})}, {"w", floats({INFINITY, 1, NAN, NAN}, Shape{2, 2})}});
    QCOMPARE(found.at(0).severity, Severity::Error);
    QCOMPARE(found.at(0).index, (Shape{1, 0}));
    VERIFY_CONTAINS(found.at(0).message, "2 NaN, the first at [1, 0], and 1 infinity");
    QCOMPARE(found.at(1).severity, Severity::Warning);
  }

  void zeroMatricesWarnAndZeroVectorsDoNot() {
    const Findings found = check(
        {{"a.bias", floats({0, 0}, Shape{1, 2})}, {"b.weight", floats({0, 0, 0, 0}, Shape{2, 2})}, {"c", floats({})}});
    QCOMPARE(codesOf(found), (Names{"all_zero", "all_zero", "empty"}));
    QCOMPARE(countOf(found, Severity::Warning), 2);
    QCOMPARE(found.back().tensor, "a.bias");
  }

  void hugeWeightsWarnAndMasksDoNot() {
    const TensorPtr huge = floats({1, -3e20F, 2, 1e12F}, Shape{2, 2});
    const Findings found = check({{"w", huge},
                                  {"large", floats({-1e9F, 1})},
                                  {"attn_Mask", floats({0, -3e38F})},
                                  {"bn.running_var", floats({1, 1e12F})},
                                  {"tokens_seen", floats({2e12F})},
                                  {"seeds", tensorOf<int64_t>(DType::I64, {1, INT64_MAX})}});
    QCOMPARE(codesOf(found), Names{"huge_values"});
    QVERIFY(found.front().tensor == "w" && found.front().index == (Shape{0, 1}));
  }

  void zeroMatricesSideBySideAreAHoleInTheFile() {
    const auto zeros = [] { return floats(std::vector<float>(512UL * 512), Shape{512, 512}); };
    const auto findingsIn = [](const NamedTensors& tensors) {
      Progress progress;
      return checkEverything(openCheckpoint(writeSafetensors("m.safetensors", tensors)), progress);
    };
    const Findings found = findingsIn({{"a", noise({64, 64}, 1)}, {"b", zeros()}, {"c", zeros()}});
    QCOMPARE(found.front().code, "hole");
    VERIFY_CONTAINS(found.front().message, "2.00 MiB of zeros in 1 stretch");
    QCOMPARE(std::ranges::count(found, "all_zero", &Finding::code), 2);
    const Findings apart = findingsIn({{"a", zeros()}, {"b", noise({16}, 1)}, {"c", zeros()}});
    QCOMPARE(std::ranges::count(apart, "hole", &Finding::code), 0);
  }

  void aFailedChecksumIsAnError() {
    struct Corrupt : Tensor {
      using Tensor::Tensor;
      void read(const Box& /*box*/, std::byte* /*out*/) const override {}
      void verify(Progress& /*progress*/) const override { throw Error("bad sum"); }
    };
    const Findings found = check({{"w", std::make_shared<Corrupt>(DType::F4, Shape{2})}});
    QCOMPARE(codesOf(found), (Names{"checksum", "not_checked"}));
    QCOMPARE(found[0].severity, Severity::Error);
  }

  void deadRowsNameTheirTokensAndSpareThePadding() {
    writeSafetensors("m/model.safetensors", {{"wte.weight", floats({0, 1, 2, 1e-21F}, Shape{4, 1})}});
    writeFile("m/config.json", R"({"pad_token_id": 0})");
    writeFile("m/tokenizer.json",
              R"({"added_tokens": [{"id": 3, "content": "<tool>"}], "model": {"vocab": {"a": 0, "\n": 1}}})");
    Progress progress;
    const Findings found = checkEverything(openCheckpoint("m"), progress);
    VERIFY_CONTAINS(found.at(0).message, "1 row is all but zero: 3 “<tool>”.");
    QCOMPARE(found.at(0).index, (Shape{3, 0}));
    QCOMPARE(check({{"wte.weight", floats({0, 1, 2}, Shape{3, 1})}}).at(0).severity, Severity::Note);

    writeFile("m/tokenizer.json", R"({"model": {"vocab": [["<pad>", 0], ["▁a", -2.5]]}})");
    QCOMPARE(readVocabulary(openCheckpoint("m")).tokens, (Names{"<pad>", "▁a"}));
  }

  void missingLayersAreFoundButNotSkippedActivations() {
    VERIFY_CONTAINS(check(llama({0, 1, 4})).at(0).message, "skip '2–3'");
    NamedTensors incomplete = llama({0, 1, 2, 3});
    incomplete.erase(incomplete.begin() + 2);
    VERIFY_CONTAINS(check(incomplete).at(0).message, "'model.layers.1' lacks 'self_attn.q_proj.weight'");
    QCOMPARE(codesOf(check(model({{"layers.{}.weight", {2, 2}}, {"features.{}.conv.weight", {2}}}, {0, 2}))), Names{});
  }

  void tiesThatAreMissedOrBroken() {
    const char* tied = R"({"tie_word_embeddings": true})";
    const auto withHead = [](unsigned seed) {
      return NamedTensors{{"wte.weight", noise({9, 4}, 1)}, {"lm_head.weight", noise({9, 4}, seed)}};
    };
    QCOMPARE(codesOf(check(withHead(1), tied)), Names{"could_be_tied"});
    QCOMPARE(codesOf(check(withHead(2), tied)), Names{"tie_conflict"});
    QCOMPARE(codesOf(check(withHead(2))), Names{});
    QCOMPARE(codesOf(check({{"a", floats({1, 2, 3, 4}, Shape{2, 2})}, {"b", floats({2, 1, 3, 4}, Shape{2, 2})}})),
             Names{});
  }

  void theGridHasAColumnForEachLayerAndARowForEachPart() {
    const LayerGrid grid = layerGrid({"decoder.0.attn.q_proj.weight", "encoder.10.mlp.experts.0.w.weight", "wte.weight",
                                      "encoder.10.mlp.experts.1.w.weight", "encoder.2.attn.k_proj.weight",
                                      "encoder.2.attn.q_proj.weight", "encoder.2.attn.q_proj.bias"});
    Names labels;
    for (const auto& row : grid.rows) labels.push_back(row.label);
    for (const auto& column : grid.columns) labels.push_back(column.stack + std::to_string(column.layer));
    QCOMPARE(labels, (Names{"q_proj", "k_proj", "*.w", "q_proj.bias", "encoder.2", "encoder.10", "decoder.0"}));
    QCOMPARE(grid.cell(2, 1), (std::vector{1, 3}));
    QCOMPARE(grid.cell(0, 2), std::vector{0});
    QCOMPARE(withoutNumbers("layer_3.fc1.12"), "layer_*.fc1.*");
    QCOMPARE(roleOf("h.0.post_attention_layernorm.weight"), Role::Norm);
    QCOMPARE(roleOf("layer.0.attention.output.dense.weight"), Role::Attention);
    QCOMPARE(roleOf("layer.0.output.dense.weight"), Role::Mlp);
  }
};

WEIGHBRIDGE_TEST(FindingsTest)

}  // namespace weighbridge::test

#include "findings_test.moc"
