#include "core/edit/quantized.h"
#include "core/edit/rounding.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class CastTest : public Test {
  Q_OBJECT

  static constexpr const char* kToF32 = R"({"op": "cast", "dtype": "F32"})";

  /// All elements are 2, which is 0x40 in E4M3.
  static TensorPtr twosInFp8(const Shape& shape) {
    return tensorOf(DType::F8_E4M3, std::vector<uint8_t>(elementCount(shape), 0x40), shape);
  }

 private slots:
  void leavesIntegersAloneAndTiesTied() {
    const TensorPtr shared = floats({1 + 0x1p-9F});
    const Checkpoint cast =
        edited(checkpointOf({{"a", shared}, {"b", shared}, {"ids", tensorOf<int64_t>(DType::I64, {383})}}),
               R"({"op": "cast", "dtype": "bfloat16"})");
    QCOMPARE(valuesOf(cast, "a"), Values{1});
    QVERIFY(cast.find("b")->isAlias);
    QCOMPARE(valuesOf(cast, "ids"), Values{383});
    QCOMPARE(valuesOf(edited(cast, kToF32), "a"), Values{1});
  }

  void aGgufFileTypeFollowsItsMatrices() {
    Draft draft = checkpointOf({{"w", counting({2, 2})}}).parts();
    draft.metadata = {{"general.file_type", 0}};
    // LlamaFileType.MOSTLY_BF16 in gguf-py.
    const Checkpoint cast = edited(Checkpoint(draft), R"({"op": "cast", "dtype": "BF16"})");
    QCOMPARE(*findValue(cast.metadata(), "general.file_type"), 32);
  }

  void aComputedTensorIsRoundedOnce() {
    const Checkpoint merged = checkpointOf({{"w", roundedResult(floats({1 + 0x1p-9F}), DType::BF16)}});
    QCOMPARE(valuesOf(merged, "w"), Values{1});
    QCOMPARE(valuesOf(edited(merged, R"({"op": "cast", "dtype": "F16"})"), "w"), Values{1 + 0x1p-9});
  }

  void overflowIsRefusedClampedOrSkipped() {
    const Checkpoint source = checkpointOf({{"big", floats({-70000, 1})}, {"fine", floats({1})}});
    const Checkpoint strict = edited(source, R"({"op": "cast", "dtype": "F16"})");
    Progress progress;
    VERIFY_REFUSED("'big'", settleValues(strict, progress));
    VERIFY_REFUSED("beyond the range of F16", exported(strict, {"out.safetensors"}));
    QCOMPARE(filesIn("."), Names{});
    QCOMPARE(valuesOf(edited(source, R"({"op": "cast", "dtype": "F16", "overflow": "clamp"})"), "big"),
             (Values{-65504, 1}));
    const Checkpoint skipped = edited(source, R"({"op": "cast", "dtype": "F16", "overflow": "skip"})");
    QCOMPARE(skipped.find("big")->tensor->dtype(), DType::F32);
    QCOMPARE(skipped.find("fine")->tensor->dtype(), DType::F16);
    VERIFY_REFUSED("one of BF16", edited(source, R"({"op": "cast", "dtype": "int8"})"));
  }

  void previewCountsWhatIsLost() {
    Progress progress;
    const RoundingLoss loss =
        roundingLoss(*castTo(floats({65536, 0x1p-26F, 0, 1 + 0x1p-12F}), DType::F16, Overflow::Error), progress);
    QCOMPARE(loss.overflows, 1);
    QCOMPARE(loss.flushed, 1);
    QCOMPARE(loss.largestError, 32);
    VERIFY_NEAR(loss.relativeError(), 32.0 / 65536, 1e-9);
  }

  void appliesScalesPerTensorRowAndBlock() {
    const Checkpoint source =
        checkpointOf({{"a.weight", twosInFp8({1, 2})},
                      {"a.weight_scale", floats({0.25}, Shape{})},
                      {"a.input_scale", floats({9})},
                      {"b.weight", twosInFp8({2, 1})},
                      {"b.weight_scale", floats({1, 3})},
                      {"c.weight", twosInFp8({3, 4})},
                      {"c.weight_scale_inv", tensorOf<uint8_t>(DType::U8, {127, 128, 129, 126}, Shape{2, 2})}},
                     Json::parse(R"({"dtype": "bfloat16", "quantization_config": {"weight_block_size": [2, 3]}})"));
    const Checkpoint cast = edited(source, kToF32);
    QCOMPARE(namesOf(cast), (Names{"a.weight", "b.weight", "c.weight"}));
    QCOMPARE(valuesOf(cast, "a.weight"), (Values{0.5, 0.5}));
    QCOMPARE(valuesOf(cast, "b.weight"), (Values{2, 6}));
    QCOMPARE(valuesOf(cast, "c.weight"), (Values{2, 2, 2, 4, 2, 2, 2, 4, 8, 8, 8, 1}));
    QCOMPARE(cast.config(), Json({{"dtype", "float32"}}));
    QCOMPARE(valuesOf(withScalesApplied(source), "b.weight"), (Values{2, 6}));
    const Checkpoint partly = edited(source, R"({"op": "cast", "dtype": "F32", "match": "b.*"})");
    QCOMPARE(partly.config()["quantization_config"]["modules_to_not_convert"], Json::array({"b"}));
    VERIFY_REFUSED("does not fit",
                   edited(checkpointOf({{"w", twosInFp8({5, 5})}, {"w_scale", floats({1, 2})}}), kToF32));
  }

  void scalesFollowTheirWeight() {
    const Checkpoint source = checkpointOf({{"a.weight", twosInFp8({1, 1})},
                                            {"a.weight_scale", floats({3})},
                                            {"a.input_scale", floats({9})},
                                            {"b", floats({1})}});
    QCOMPARE(namesOf(edited(source, R"({"op": "drop", "match": "*.weight"})")), Names{"b"});
    const Checkpoint moved =
        edited(source, R"({"op": "keep", "match": "a.weight"}, {"op": "rename", "from": "*.weight", "to": "*_w"})");
    QCOMPARE(namesOf(moved).size(), 3U);
    QCOMPARE(namesOf(edited(moved, kToF32)), Names{"a_w"});
    QCOMPARE(valuesOf(edited(moved, kToF32), "a_w"), Values{6});
    QCOMPARE(codesOf(edited(source, R"({"op": "drop", "match": "*_scale"})").findings()), Names{"scale_dropped"});
    VERIFY_REFUSED("Cast it first", edited(source, R"({"op": "transpose", "match": "a.weight"})"));
  }

  void tiedNamesThatShareAScaleAreCastTogether() {
    const TensorPtr shared = twosInFp8({1, 1});
    const Checkpoint source =
        checkpointOf({{"embed.weight", shared}, {"embed.weight_scale", floats({3})}, {"head.weight", shared}});
    const Checkpoint cast = edited(source, R"({"op": "cast", "dtype": "F32", "match": "embed.*"})");
    QCOMPARE(valuesOf(cast, "head.weight"), Values{6});
    QVERIFY(cast.find("head.weight")->isAlias);
  }

  void packedWeightsAreLeftAloneWithAWarning() {
    const Checkpoint source = checkpointOf(
        {{"a.qweight", tensorOf<int32_t>(DType::I32, {1})}, {"a.scales", floats({1})}, {"a.bias", floats({1})}});
    const Checkpoint cast = edited(source, R"({"op": "cast", "dtype": "F16"})");
    QCOMPARE(cast.find("a.scales")->tensor->dtype(), DType::F32);
    QCOMPARE(cast.find("a.bias")->tensor->dtype(), DType::F16);
    QCOMPARE(codesOf(cast.findings()), Names{"not_cast"});
    VERIFY_REFUSED("cannot be unpacked", edited(source, R"({"op": "reshape", "match": "a.scales", "shape": [1, 1]})"));
  }
};

WEIGHBRIDGE_TEST(CastTest)

}  // namespace weighbridge::test

#include "cast_test.moc"
