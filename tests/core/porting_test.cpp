#include <random>

#include "core/edit/evaluation.h"
#include "core/edit/fit.h"
#include "core/edit/generalise.h"
#include "core/edit/presets/preset.h"
#include "core/edit/suggest/suggestions.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

/// Presets and suggestions.
class PortingTest : public Test {
  Q_OBJECT

  Progress progress_;

  /// Four query heads and two key-value heads of size 2, and a tied head.
  static Checkpoint llama(unsigned seed, int layers = 3) {
    NamedTensors tensors{{"model.embed_tokens.weight", noise({20, 8}, seed)},
                         {"model.norm.weight", noise({8}, seed + 1)}};
    tensors.emplace_back("lm_head.weight", tensors[0].second);
    for (int layer = 0; layer < layers; ++layer) {
      for (const auto& [name, shape] : std::vector<std::pair<std::string, Shape>>{{"self_attn.q_proj", {8, 8}},
                                                                                  {"self_attn.k_proj", {4, 8}},
                                                                                  {"self_attn.v_proj", {4, 8}},
                                                                                  {"self_attn.o_proj", {8, 8}},
                                                                                  {"mlp.gate_proj", {12, 8}},
                                                                                  {"mlp.up_proj", {12, 8}},
                                                                                  {"mlp.down_proj", {8, 12}},
                                                                                  {"input_layernorm", {8}},
                                                                                  {"post_attention_layernorm", {8}}}) {
        tensors.emplace_back(fmt::format("model.layers.{}.{}.weight", layer, name),
                             noise(shape, seed + tensors.size()));
      }
    }
    return checkpointOf(tensors, {{"num_attention_heads", 4}, {"num_key_value_heads", 2}});
  }
  Checkpoint renamed(const Checkpoint& checkpoint, const std::vector<std::pair<std::string, std::string>>& rules,
                     bool transpose = false) {
    Recipe recipe;
    for (const auto& [from, to] : rules)
      recipe.push_back({"rename", {{"from", from}, {"to", to}, {"transpose", transpose}}});
    return applyRecipe(checkpoint, recipe, progress_);
  }
  Checkpoint preset(const Checkpoint& checkpoint, std::string_view name) {
    return applyRecipe(checkpoint, expandPreset(checkpoint, name, progress_).steps, progress_);
  }
  Checkpoint advised(const Checkpoint& checkpoint, const Checkpoint& reference) {
    return applyRecipe(checkpoint, suggestFit(checkpoint, reference, progress_).recipe(), progress_);
  }
  static bool hasValuesOf(const Checkpoint& a, const Checkpoint& b) {
    return namesOf(a) == namesOf(b) && std::ranges::all_of(namesOf(a), [&](const std::string& name) {
             return valuesOf(a, name) == valuesOf(b, name);
           });
  }

 private slots:
  void unwrapKeepsTheWeightsUnderTheirOwnNames() {
    const Checkpoint training = checkpointOf({{"model.module._orig_mod.a.w", floats({1})},
                                              {"model.module.b._orig_mod.w", floats({1})},
                                              {"model.module.submodule.w", floats({1})},
                                              {"optimizer.state.0.exp_avg", floats({1})}});
    QVERIFY(unwrapPreset().suits(training));
    QCOMPARE(namesOf(preset(training, "unwrap")), (Names{"a.w", "b.w", "submodule.w"}));
    QVERIFY(!unwrapPreset().suits(llama(0)));
    QCOMPARE(namesOf(preset(llama(0), "unwrap")), namesOf(llama(0)));
  }

  void anOptimizersSettingsUnwrapOnlyOnce() {
    Draft draft = checkpointOf({{"model.model.norm.weight", floats({1})}}).parts();
    draft.metadata = {{"optimizer.param_groups.0.lr", 0.1}, {"epoch", 3}};
    const Checkpoint once = preset(Checkpoint(draft), "unwrap");
    QCOMPARE(namesOf(once), Names{"model.norm.weight"});
    QCOMPARE(once.metadata().size(), 1U);
    QVERIFY(!unwrapPreset().suits(once));
  }

  void tensorParallelSlicesFusedTensorsByPartAndRepeatsKeyValueHeads() {
    const Checkpoint model = llama(0);
    const Checkpoint packed = preset(model, "fuse-qkv");
    QVERIFY(hasValuesOf(preset(packed, "unfuse-qkv"), model));
    const auto rows = [&](const char* part, int first, int count) {
      const Values all = valuesOf(model, fmt::format("model.layers.1.self_attn.{}_proj.weight", part));
      return Values(all.begin() + 8 * first, all.begin() + 8 * (first + count));
    };
    for (const auto& [request, firstQuery, queries] :
         {std::tuple{"tensor-parallel=1/2", 4, 4}, {"tensor-parallel=3/4", 6, 2}}) {
      Values expected = rows("q", firstQuery, queries);
      for (const char* part : {"k", "v"}) std::ranges::copy(rows(part, 2, 2), std::back_inserter(expected));
      const Checkpoint rank = preset(packed, request);
      QCOMPARE(valuesOf(rank, "model.layers.1.self_attn.qkv_proj.weight"), expected);
      QCOMPARE(rank.find("model.layers.1.self_attn.o_proj.weight")->tensor->shape(), (Shape{8, queries}));
      QVERIFY(rank.find("lm_head.weight")->isAlias);
    }
    VERIFY_REFUSED("4 attention heads", preset(model, "tensor-parallel=0/8"));
    VERIFY_REFUSED("RANK/N", preset(model, "tensor-parallel=2/2"));
    VERIFY_REFUSED("Preset 'mamba'", preset(model, "mamba"));
    QCOMPARE(expandPreset(checkpointOf({{"q_proj.weight", counting({2, 2})}}), "tensor-parallel=0/2", progress_)
                 .warnings.size(),
             1U);
  }

  void tensorParallelNamesTheMatricesItLeavesWhole() {
    const Checkpoint moe = checkpointOf({{"o_proj.weight", counting({2, 2})}, {"experts.w1.weight", counting({2, 6})}});
    const Names warnings = expandPreset(moe, "tensor-parallel=0/2", progress_).warnings;
    QCOMPARE(warnings.size(), 1U);
    VERIFY_CONTAINS(warnings.front(), "75.0% of the bytes: 'experts.");
    QVERIFY(expandPreset(llama(0), "tensor-parallel=0/2", progress_).warnings.empty());
  }

  void portsRenameAndTranspose() {
    const TensorPtr w = counting({2, 3});
    const Checkpoint mamba = preset(
        checkpointOf({{"net.layers.40.mixer.in_proj.weight", w}, {"net.layers.40.mixer.x_proj.weight", w}}), "mamba");
    QCOMPARE(namesOf(mamba), (Names{"layer_40.in_proj_w", "net.layers.40.mixer.x_proj.weight"}));
    QCOMPARE(valuesOf(mamba, "layer_40.in_proj_w"), (Values{0, 3, 1, 4, 2, 5}));
    QCOMPARE(namesOf(preset(checkpointOf({{"layers.0.B", w}, {"layers.0.input_proj.bias", w}}), "s4d")),
             (Names{"layer_0.b", "layer_0.input_proj_b"}));
    QCOMPARE(
        namesOf(preset(checkpointOf({{"m.blocks.0.ff_out.weight", w}, {"m.transformer.ff_out.weight", w}}), "llada")),
        (Names{"lm_head.weight", "m.blocks.0.mlp.down_proj.weight"}));
  }

  void patternsMatchExactlyTheChosenEntries() {
    const Checkpoint model = llama(0);
    std::mt19937 random(3);
    for (int round = 0; round < 50; ++round) {
      std::vector<int> chosen{0};
      for (int i = 1; i < std::ssize(model.entries()); ++i) {
        if (random() % 10 < round % 10U) chosen.push_back(i);
      }
      const Checkpoint subset = subsetOf(model, patternsFor(model, chosen), progress_);
      QVERIFY(std::ranges::equal(subset.entries(), chosen, {}, &Entry::name,
                                 [&](int i) { return model.entries()[i].name; }));
    }
  }

  void namesAndShapesAreEnoughWhereTheyDecide() {
    const Checkpoint model = llama(0, 12);
    Checkpoint foreign = renamed(model, {{"model.layers.*", "blocks.*"},
                                         {"*.self_attn.{x}_proj.*", "*.attention.w{x}.*"},
                                         {"*.input_layernorm.*", "*.attention_norm.*"},
                                         {"*.post_attention_layernorm.*", "*.ffn_norm.*"},
                                         {"*", "module.*"}});
    foreign = edited(renamed(foreign, {{"*.down_proj.*", "*.fc2.*"}}, true),
                     R"({"op": "drop", "match": "module.lm_head.weight"})");
    const Advice advice = suggestFit(foreign, llama(1000, 12), progress_);
    QVERIFY2(advice.recipe().size() <= 12, formatRecipe(advice.recipe()).c_str());
    QVERIFY(hasValuesOf(applyRecipe(foreign, advice.recipe(), progress_), model));
    QCOMPARE(codesOf(advice.doubts), Names{"square_matrix"});
  }

  void theTwoNormsOfALayerAreNotMixedUp() {
    for (const auto& [first, second] : {std::pair{"x/input_layernorm", "x/post_attention_layernorm"},
                                        {"pre_attn_norm", "post_attn_norm"},
                                        {"x_input_layernorm", "x_post_attention_layernorm"},
                                        {"ln_1", "ln_2"}}) {
      const Checkpoint foreign = renamed(llama(0), {{"*input_layernorm*", fmt::format("*{}*", first)},
                                                    {"*post_attention_layernorm*", fmt::format("*{}*", second)}});
      QVERIFY2(hasValuesOf(advised(foreign, llama(1000)), llama(0)), first);
    }
  }

  void equallyPlausibleMappingsAreLeftToTheUserUnlessValuesDecide() {
    const Checkpoint foreign = renamed(llama(0), {{"*.gate_proj.*", "*.w3.*"}, {"*.up_proj.*", "*.w1.*"}});
    const Advice advice = suggestFit(foreign, llama(1000), progress_);
    QCOMPARE(advice.recipe().size(), 0U);
    QCOMPARE(codesOf(advice.doubts), Names{"ambiguous"});
    VERIFY_CONTAINS(advice.doubts[0].message, "mlp.w1.weight");
    QVERIFY(hasValuesOf(advised(foreign, llama(0)), llama(0)));
  }

  void aNewHeadIsNotFilledWithAnOldOneOfTheSameShape() {
    const Checkpoint pretrained =
        checkpointOf({{"body.weight", noise({16, 16}, 1)}, {"vocab_transform.weight", noise({16, 16}, 2)}});
    const Checkpoint tuned =
        checkpointOf({{"body.weight", noise({16, 16}, 1, 1.1F)}, {"pre_classifier.weight", noise({16, 16}, 3)}});
    const Advice advice = suggestFit(pretrained, tuned, progress_);
    QCOMPARE(advice.recipe().size(), 0U);
    QCOMPARE(codesOf(advice.doubts), Names{"missing"});
  }

  void valuesTellThatASquareIsTransposed() {
    const Checkpoint foreign = edited(llama(0), R"({"op": "transpose", "match": "*_proj.weight"})");
    QVERIFY(hasValuesOf(advised(foreign, llama(0)), llama(0)));
  }

  void layersCountedFromOneAreRenumbered() {
    const Checkpoint shifted = renamed(llama(0), {{"*.2.*", "*.3.*"}, {"*.1.*", "*.2.*"}, {"*.0.*", "*.1.*"}});
    QVERIFY(hasValuesOf(advised(shifted, llama(1000)), llama(0)));
    QVERIFY(hasValuesOf(advised(llama(0), shifted), shifted));
  }

  void fusedModulesAreTakenApart() {
    QVERIFY(hasValuesOf(advised(preset(llama(0), "fuse-qkv"), llama(1000)), llama(0)));
  }

  void theRowOrderOfGgufIsUndoneOrRefused() {
    const auto gguf = [](const char* architecture) {
      Draft draft = checkpointOf({{"blk.0.attn_q.weight", counting({8, 1})}}).parts();
      draft.metadata = {{"general.architecture", architecture}, {"llama.attention.head_count", 2}};
      return Checkpoint(draft);
    };
    const std::string name = "model.layers.0.self_attn.q_proj.weight";
    const Checkpoint reference = checkpointOf({{name, noise({8, 1}, 1)}});
    const Checkpoint ported = advised(gguf("llama"), reference);
    QCOMPARE(valuesOf(ported, name), (Values{0, 2, 1, 3, 4, 6, 5, 7}));
    VERIFY_REFUSED("'gemma'", advised(gguf("gemma"), reference));
  }

  void tiesAreOfferedForEqualAndDriftedCopies() {
    const auto offersFor = [&](const TensorPtr& head) {
      return offerTies(checkpointOf({{"lm_head.weight", head}, {"model.embed_tokens.weight", noise({20, 8}, 1)}}),
                       progress_);
    };
    const std::vector<Suggestion> equal = offersFor(noise({20, 8}, 1));
    QCOMPARE(equal.size(), 1U);
    QCOMPARE(equal[0].steps[0].fields, Json({{"alias", "lm_head.weight"}, {"to", "model.embed_tokens.weight"}}));
    VERIFY_CONTAINS(equal[0].text, "640 B");
    VERIFY_CONTAINS(offersFor(noise({20, 8}, 1, 1.01F)).at(0).text, "drifted");
    QCOMPARE(offersFor(noise({20, 8}, 2)).size(), 0U);
  }
};

WEIGHBRIDGE_TEST(PortingTest)

}  // namespace weighbridge::test

#include "porting_test.moc"
