#include "core/formats/open.h"
#include "tests/support/lora_fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

/// What an adapter's names and config mean, in each dialect.
class LoraAdapterTest : public Test {
  Q_OBJECT

  const Values product_{3, 6, 4, 8};
  const Values transposed_{3, 4, 6, 8};
  const TensorPtr a_ = floats({1, 2}, Shape{1, 2});
  const TensorPtr b_ = floats({3, 4}, Shape{2, 1});

  static Checkpoint baseOf(const Names& names, Json config = {}) {
    NamedTensors tensors;
    for (const std::string& name : names) tensors.emplace_back(name, zeros({2, 2}));
    return checkpointOf(tensors, std::move(config));
  }
  static Values mergedInto(const std::string& name, const std::string& step = mergeStep()) {
    return valuesOf(edited(baseOf({name}), step), name);
  }
  static Checkpoint tiedModel() {
    const TensorPtr embedding = zeros({2, 2});
    return checkpointOf(
        {{"model.embed_tokens.weight", embedding}, {"lm_head.weight", embedding}, {"model.q.weight", zeros({2, 2})}},
        {{"architectures", {"LlamaForCausalLM"}}, {"tie_word_embeddings", true}, {"vocab_size", 2}});
  }

 private slots:
  void readsEverySpellingOfAKey() {
    for (const std::string prefix : {"", "model.", "base_model.model.", "base_model.model.transformer."}) {
      for (const std::string suffix : {"", ".weight", ".default.weight"}) {
        writeAdapter(
            {{fmt::format("{}h.q.lora_A{}", prefix, suffix), a_}, {fmt::format("{}h.q.lora_B{}", prefix, suffix), b_}});
        QCOMPARE(mergedInto("h.q.weight"), product_);
        QCOMPARE(mergedInto("transformer.h.q.weight"), product_);
      }
    }
  }

  void findsAMultimodalModelsTextLayers() {
    writeAdapter(loraPair("base_model.model.model.language_model.layers.0.q"));
    QCOMPARE(mergedInto("language_model.model.layers.0.q.weight"), product_);
    QCOMPARE(mergedInto("model.layers.0.q.weight"), product_);
  }

  void neverGuessesBetweenParts() {
    writeAdapter(loraPair("l.q"));
    VERIFY_REFUSED("fits both", edited(baseOf({"encoder.l.q.weight", "decoder.l.q.weight"}), mergeStep()));
    writeAdapter(loraPair("encoder.l.q"));
    VERIFY_REFUSED("'encoder.l.q' match nothing", mergedInto("decoder.l.q.weight"));
    writeAdapter(loraPair("l.q") + loraPair("model.l.q"));
    VERIFY_REFUSED("would go to 'l.q.weight'", mergedInto("l.q.weight"));
  }

  void findsTheScale() {
    writeAdapter(
        loraPair("l.1.q", floats({1, 0, 0, 0, 0, 0, 0, 0}, Shape{4, 2}), floats({1, 0, 0, 0, 0, 0, 0, 0}, Shape{2, 4})),
        "");
    const auto scale = [](const char* settings, const char* fields = "") {
      writeFile("adapter/adapter_config.json", settings);
      return mergedInto("l.1.q.weight", mergeStep(fields))[0];
    };
    VERIFY_REFUSED("The rank is 4", mergedInto("l.1.q.weight"));
    QCOMPARE(mergedInto("l.1.q.weight", mergeStep(R"(, "alpha": 32)"))[0], 8.0);
    QCOMPARE(scale(R"({"lora_alpha": 8, "r": 64})"), 2.0);
    QCOMPARE(scale("\xEF\xBB\xBF{\"lora_alpha\": 8,\r\n\"use_rslora\": true}"), 4.0);
    QCOMPARE(scale(R"({"lora_alpha": 8, "alpha_pattern": {"k": 1, "\\d\\.q": 12, "q": 2}})"), 3.0);
    QCOMPARE(scale(R"({"lora_alpha": 8, "alpha_pattern": {"^q": 1}})", R"(, "strength": -0.5)"), -1.0);
    QCOMPARE(scale(R"({"lora_alpha": 8, "alpha_pattern": {"q": 2}})", R"(, "alpha": 4)"), 1.0);
    VERIFY_REFUSED("no lora_alpha", scale(R"({"r": 4})"));
  }

  void transposesOnlyWhatIsStoredTransposed() {
    const std::string name = "h.0.attn.c_proj.weight";
    writeAdapter(loraPair("h.0.attn.c_proj"), R"("lora_alpha": 1, "fan_in_fan_out": false)");
    const auto with = [&](const Checkpoint& base) { return valuesOf(edited(base, mergeStep()), name); };
    const auto beside = [&](const Shape& shape) {
      return checkpointOf({{name, zeros({2, 2})}, {"h.0.attn.c_attn.weight", zeros(shape)}});
    };
    QCOMPARE(with(baseOf({name}, {{"model_type", "gpt2"}})), transposed_);
    QCOMPARE(with(baseOf({name}, {{"model_type", "gpt_bigcode"}})), product_);
    QCOMPARE(with(beside({2, 6})), transposed_);
    QCOMPARE(with(beside({6, 2})), product_);
    QCOMPARE(codesOf(edited(baseOf({name}), mergeStep()).findings()), Names{"lora_assumed_transposed"});

    writeAdapter(loraPair("o_proj"), R"("lora_alpha": 1, "fan_in_fan_out": true)");
    QCOMPARE(mergedInto("o_proj.weight"), product_);
    writeAdapter({{"wte.lora_embedding_A", a_}, {"wte.lora_embedding_B", b_}});
    QCOMPARE(mergedInto("wte.weight"), transposed_);
  }

  void readsKohya() {
    const auto write = [&](const std::string& module, const NamedTensors& more = {}) {
      writeSafetensors("style",
                       NamedTensors{{module + ".lora_down.weight", a_}, {module + ".lora_up.weight", b_}} + more);
      return mergeStep("", "style");
    };
    QCOMPARE(mergedInto("unet.mid.to_q.weight", write("lora_unet_mid_to_q")), product_);
    QCOMPARE(mergedInto("mid.to_q.weight", write("lora_unet_mid_to_q", {{"lora_unet_mid_to_q.alpha", floats({0.5})}})),
             (Values{1.5, 3, 2, 4}));
    QCOMPARE(mergedInto("down_blocks.1.attentions.0.proj_in.weight", write("lora_unet_input_blocks_4_1_proj_in")),
             product_);
    QCOMPARE(mergedInto("model.diffusion_model.output_blocks.5.0.in_layers.2.weight",
                        write("lora_unet_up_blocks_1_resnets_2_conv1")),
             product_);
    VERIFY_REFUSED("match nothing", mergedInto("text_encoder.fc.weight", write("lora_te2_fc")));

    write("lora_unet_fc", {{"lora_te_x.lora_down.weight", a_}, {"lora_te_x.lora_up.weight", b_}});
    QCOMPARE(mergedInto("fc.weight", mergeStep(R"(, "skip": "lora_te*")", "style")), product_);
  }

  void readsDiffusers() {
    const std::string step = mergeStep("", "style");
    writeSafetensors("style", loraPair("unet.mid.to_q"));
    QCOMPARE(codesOf(edited(baseOf({"mid.to_q.weight"}), step).findings()), Names{"lora_no_alpha"});
    writeSafetensors("style", loraPair("transformer.transformer_blocks.0.to_q"),
                     {{"lora_adapter_metadata", R"({"transformer.lora_alpha": 2, "text_encoder.lora_alpha": 9})"}});
    QCOMPARE(mergedInto("transformer_blocks.0.to_q.weight", step), (Values{6, 12, 8, 16}));
    writeSafetensors("style", {{"unet.attn1.processor.to_out_lora.down.weight", a_},
                               {"unet.attn1.processor.to_out_lora.up.weight", b_}});
    QCOMPARE(mergedInto("attn1.to_out.0.weight", step), product_);
    // GPT-2's body has the name of a pipeline's component.
    writeSafetensors("style", loraPair("transformer.h.0.q"));
    VERIFY_REFUSED("alpha", mergedInto("h.0.q.weight", step));
  }

  void readsMlx() {
    NamedTensors factors;
    for (const std::string module : {"q", "embed_tokens"}) {
      factors.emplace_back(module + ".lora_a", floats({1, 2}, Shape{2, 1}));
      factors.emplace_back(module + ".lora_b", floats({3, 4}, Shape{1, 2}));
    }
    writeSafetensors("adapter/adapters.safetensors", factors);
    writeSafetensors("adapter/0000100_adapters.safetensors", factors);
    writeFile("adapter/adapter_config.json", R"({"lora_parameters": {"rank": 1, "scale": 10}})");
    const Checkpoint merged = edited(baseOf({"q.weight", "embed_tokens.weight"}), mergeStep());
    QCOMPARE(valuesOf(merged, "q.weight"), (Values{30, 60, 40, 80}));
    QCOMPARE(valuesOf(merged, "embed_tokens.weight"), (Values{30, 40, 60, 80}));
  }

  void mergesABaseAndAdapterSavedTogether() {
    writeSafetensors("both", {{"base_model.model.q.base_layer.weight", floats({1, 1, 1, 1}, Shape{2, 2})},
                              {"base_model.model.q.lora_A.default.weight", a_},
                              {"base_model.model.q.lora_B.default.weight", b_},
                              {"base_model.model.head.original_module.weight", floats({0})},
                              {"base_model.model.head.modules_to_save.default.weight", floats({7})}});
    const Checkpoint merged = edited(openCheckpoint("both"), mergeStep(R"(, "alpha": 1)", "both"));
    QCOMPARE(namesOf(merged), (Names{"head.weight", "q.weight"}));
    QCOMPARE(valuesOf(merged, "q.weight"), (Values{4, 7, 5, 9}));
    QCOMPARE(valuesOf(merged, "head.weight"), Values{7});
  }

  void untiesAHeadThatChangesAlone() {
    for (const NamedTensors& tensors :
         {loraPair("lm_head"),
          loraPair("model.q") + NamedTensors{{"lm_head.weight", floats({3, 6, 4, 8}, Shape{2, 2})}}}) {
      writeAdapter(tensors);
      const Checkpoint merged = edited(tiedModel(), mergeStep());
      QCOMPARE(valuesOf(merged, "lm_head.weight"), product_);
      QCOMPARE(valuesOf(merged, "model.embed_tokens.weight"), Values(4));
      QVERIFY(merged.config()["tie_word_embeddings"] == false);
    }
  }

  void keepsATieThroughAGrownVocabularyAndTrainedTokens() {
    writeAdapter(loraPair("model.q") + NamedTensors{{"model.embed_tokens.weight", counting({3, 2})},
                                                    {"lm_head.weight", counting({3, 2})},
                                                    {"model.embed_tokens.token_adapter.trainable_tokens_delta",
                                                     floats({7, 7, 9, 9}, Shape{2, 2})}},
                 R"("lora_alpha": 1, "trainable_token_indices": [2, 0])");
    const Checkpoint merged = edited(tiedModel(), mergeStep());
    QCOMPARE(valuesOf(merged, "lm_head.weight"), (Values{9, 9, 2, 3, 7, 7}));
    QCOMPARE(merged.totals().aliases, 1);
    QVERIFY(merged.config()["vocab_size"] == 3);
  }

  void refusesByName() {
    const auto refusal = [](const NamedTensors& tensors, const std::string& settings = "") {
      writeAdapter(tensors, R"("lora_alpha": 1)" + settings);
      return errorOf([] { mergedInto("q.weight"); });
    };
    const NamedTensors good = loraPair("q");
    VERIFY_CONTAINS(refusal(good + loraPair("absent")), "'absent'");
    VERIFY_CONTAINS(refusal(good + NamedTensors{{"stray.weight", a_}}), "'stray.weight'");
    VERIFY_CONTAINS(refusal(good + NamedTensors{{"k.hada_w1_a", a_}}), "LoHa");
    VERIFY_CONTAINS(refusal({good[0]}), "no factor B");
    VERIFY_CONTAINS(refusal({{"q.weight", a_}}), "no LoRA adapter");
    VERIFY_CONTAINS(refusal(loraPair("q", zeros({1, 3}))), "'q.weight' is 2 × 2");
    VERIFY_CONTAINS(refusal(loraPair("q", zeros({2, 2}))), "do not share a rank");
    VERIFY_CONTAINS(refusal({{"q.lora_A.one.weight", a_}, {"q.lora_B.two.weight", b_}}), "'one' and 'two'");
    VERIFY_CONTAINS(refusal(good, R"(, "peft_type": "ADALORA")"), "ADALORA");
    VERIFY_CONTAINS(refusal(good, R"(, "init_lora_weights": "pissa_niter_4")"), "pissa");
    VERIFY_CONTAINS(refusal(good, R"(, "layer_replication": [[0, 1]])"), "layer_replication");
    VERIFY_CONTAINS(refusal(good, R"(, "use_dora": true)"), "no DoRA magnitudes");
    VERIFY_CONTAINS(refusal(good, R"(, "target_modules": ["k"])"), "target_modules");
    VERIFY_CONTAINS(refusal(good, R"(, "target_modules": "k|v")"), "target_modules");
    VERIFY_CONTAINS(refusal(good, R"(, "exclude_modules": ["q"])"), "exclude_modules");
    VERIFY_CONTAINS(refusal(good, R"(, "layers_to_transform": 3)"), "layers_to_transform");

    writeAdapter(good);
    const TensorPtr packed = tensorOf<int32_t>(DType::I32, {0, 0, 0, 0}, Shape{2, 2});
    for (const std::string name : {"q.weight", "q.qweight"}) {
      VERIFY_REFUSED("'" + name + "' is packed", edited(checkpointOf({{name, packed}}), mergeStep()));
    }
  }

  void warnsOfWhatIsMissing() {
    writeAdapter(loraPair("q", a_, zeros({2, 1})),
                 R"("lora_alpha": 1, "target_modules": ["q", "v"], "bias": "lora_only")");
    QCOMPARE(codesOf(edited(baseOf({"q.weight", "q.bias"}), mergeStep()).findings()),
             (Names{"lora_biases_missing", "lora_uncovered_target", "lora_untrained"}));
  }
};

WEIGHBRIDGE_TEST(LoraAdapterTest)

}  // namespace weighbridge::test

#include "lora_adapter_test.moc"
