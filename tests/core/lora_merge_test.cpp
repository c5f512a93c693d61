#include "core/edit/lora/audit.h"
#include "core/edit/lora/overview.h"
#include "core/formats/open.h"
#include "core/io/values.h"
#include "core/io/views.h"
#include "tests/core/samples.h"
#include "tests/support/lora_fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

/// The arithmetic of a merge, and its audit.
class LoraMergeTest : public Test {
  Q_OBJECT

  static Checkpoint bf16Ones() {
    return checkpointOf({{"q.weight", tensorOf<uint16_t>(DType::BF16, {0x3F80, 0x3F80, 0x3F80}, Shape{1, 3})}});
  }
  static void writeUpdate(const std::vector<float>& row) {
    writeAdapter(loraPair("q", floats(row, Shape{1, 3}), floats({1}, Shape{1, 1})));
  }
  static lora::Audit auditOf(const Checkpoint& checkpoint) {
    Progress progress;
    lora::Audit audit = lora::listMerges(checkpoint);
    lora::measureAudit(audit, lora::Coverage::EveryElement, progress);
    return audit;
  }

  static void compareWithPlainArithmetic() {
    std::mt19937 random(6);
    const auto upTo = [&](int64_t most) { return static_cast<int64_t>(random() % most) + 1; };
    for (int round = 0; round < 12; ++round) {
      const int64_t rows = upTo(round % 2 ? 700 : 40);
      const int64_t columns = upTo(round % 2 ? 40 : 1200);
      const int64_t rank = upTo(9);
      const TensorPtr weight = noise({rows, columns}, round);
      const TensorPtr a = noise({rank, columns}, 100 + round);
      const TensorPtr b = noise({rows, rank}, 200 + round);
      writeAdapter(loraPair("q", a, b), R"("lora_alpha": 3)");
      const TensorPtr merged = edited(checkpointOf({{"q.weight", weight}}), mergeStep()).find("q.weight")->tensor;

      const Values whole = valuesOf(*merged);
      const Values valuesOfA = valuesOf(*a);
      const Values valuesOfB = valuesOf(*b);
      Values expected = valuesOf(*weight);
      double worst = 0;
      for (int64_t i = 0; i < rows * columns; ++i) {
        for (int64_t k = 0; k < rank; ++k) {
          expected[i] += 3.0 / rank * valuesOfB[i / columns * rank + k] * valuesOfA[k * columns + i % columns];
        }
        worst = std::max(worst, std::abs(whole[i] - expected[i]));
      }
      VERIFY_NEAR(worst, 0, 1e-5);

      Box box{{upTo(rows) - 1, upTo(columns) - 1}};
      box.extent = {upTo(rows - box.start[0]), upTo(columns - box.start[1])};
      QCOMPARE(valuesOf(*sliced(merged, box)),
               valuesOf(*sliced(floats({whole.begin(), whole.end()}, merged->shape()), box)));
    }
  }

 private slots:
  void agreesWithPlainArithmeticInAnyBox() { onEveryInstructionSet(compareWithPlainArithmetic); }

  void leavesOtherTensorsAlone() {
    const Checkpoint base = checkpointOf({{"q.weight", zeros({2, 2})}, {"q.bias", floats({5, 6})}});
    writeAdapter(loraPair("q"));
    QCOMPARE(edited(base, mergeStep()).find("q.bias")->tensor, base.find("q.bias")->tensor);
  }

  void roundsOnceOverSeveralSteps() {
    // BF16 steps by 2⁻⁷ above 1, so each 3 · 2⁻¹⁰ is lost alone and two of them are not.
    writeUpdate({0x3p-10, 0, 0});
    QCOMPARE(valuesOf(edited(bf16Ones(), mergeStep()), "q.weight")[0], 1.0);
    QCOMPARE(valuesOf(edited(bf16Ones(), mergeStep() + "," + mergeStep()), "q.weight")[0], 1 + 0x1p-7);
    const Checkpoint widened =
        edited(bf16Ones(), mergeStep(R"(, "strength": 0.5)") + R"(, {"op": "cast", "dtype": "F32"})");
    QCOMPARE(valuesOf(widened, "q.weight")[0], 1 + 0x3p-11);
  }

  void refusesAResultBeyondTheTypesRange() {
    writeUpdate({70000, 0, 0});
    const Checkpoint base = checkpointOf({{"q.weight", tensorOf<uint16_t>(DType::F16, {0, 0, 0}, Shape{1, 3})}});
    VERIFY_REFUSED("beyond the range of F16", valuesOf(edited(base, mergeStep()), "q.weight"));
  }

  void refusesADivergedAdapter() {
    writeUpdate({1, NAN, 0});
    VERIFY_REFUSED("'q.lora_A.weight' holds NaN", valuesOf(edited(bf16Ones(), mergeStep()), "q.weight"));
  }

  void auditsWhatRoundingLoses() {
    writeUpdate({0x1p-9, 0x1p-7, 0});
    const lora::Audit audit =
        auditOf(edited(bf16Ones(), mergeStep() + R"(, {"op": "rename", "from": "q*", "to": "k*"})"));
    QCOMPARE(audit.size(), 1U);
    QCOMPARE(audit[0].record->target, "q.weight");
    QCOMPARE(audit[0].writtenAs, "k.weight");
    QCOMPARE(audit[0].lostFraction(), 0.5);
    VERIFY_NEAR(audit[0].relativeSize(), std::hypot(0x1p-9, 0x1p-7) / std::sqrt(3), 1e-9);
    VERIFY_CONTAINS(lora::adviceOn(audit, lora::Coverage::EveryElement).at(0).message, "--dtype F32");

    const lora::Audit wider = auditOf(edited(bf16Ones(), mergeStep() + R"(, {"op": "cast", "dtype": "F32"})"));
    QCOMPARE(wider.at(0).lostFraction(), 0.0);
    QVERIFY(lora::adviceOn(wider, lora::Coverage::EveryElement).empty());
  }

  void scalesDoraChannelsToTheirMagnitudes() {
    // The weight plus B · A is {{3, 4}, {6, 8}}: rows of length 5 and 10.
    const Checkpoint base = checkpointOf({{"q.weight", floats({0, -2, 2, 0}, Shape{2, 2})}});
    writeAdapter(loraPair("q") + NamedTensors{{"q.lora_magnitude_vector", floats({10, 5})}});
    QCOMPARE(valuesOf(edited(base, mergeStep()), "q.weight"), (Values{6, 8, 3, 4}));
    QCOMPARE(valuesOf(edited(base, mergeStep(R"(, "strength": 0.5)")), "q.weight"), (Values{3, 3, 2.5, 2}));

    const Checkpoint gpt2 = checkpointOf({{"c_proj.weight", floats({0, 2, -2, 0}, Shape{2, 2})}});
    writeAdapter(loraPair("c_proj") + NamedTensors{{"c_proj.lora_magnitude_vector", floats({10, 5})}});
    QCOMPARE(valuesOf(edited(gpt2, mergeStep()), "c_proj.weight"), (Values{6, 3, 8, 4}));
  }

  void addsTheBiasOfB() {
    writeAdapter(loraPair("q") + NamedTensors{{"q.lora_B.bias", floats({1, -1})}}, R"("lora_alpha": 2)");
    const Checkpoint base = checkpointOf({{"q.weight", zeros({2, 2})}, {"q.bias", floats({5, 6})}});
    QCOMPARE(valuesOf(edited(base, mergeStep()), "q.bias"), (Values{7, 4}));
    VERIFY_REFUSED("needs a bias 'q.bias'", edited(checkpointOf({{"q.weight", zeros({2, 2})}}), mergeStep()));
  }

  void givesEachExpertItsOwnFactors() {
    // Two experts of rank 2: expert 0 has A's rows 0 and 1, and B's columns 0 and 2.
    writeAdapter(loraPair("mlp.experts", counting({4, 2}), floats({1, 10, 100, 1000}, Shape{1, 4})),
                 R"("lora_alpha": 2, "r": 2, "target_parameters": ["experts.down"])");
    const Checkpoint merged = edited(checkpointOf({{"mlp.experts.down", zeros({2, 2, 1})}}), mergeStep());
    QCOMPARE(valuesOf(merged, "mlp.experts.down"), (Values{200, 301, 6040, 7050}));
  }

  void showsAnAdapterWithoutItsBase() {
    // B · A has the orthogonal rows {3, 4, 0} and {0, 0, 2}, and then a row of zeros.
    writeAdapter(loraPair("q", floats({3, 4, 0, 3, 4, 2}, Shape{2, 3}), floats({1, 0, -1, 1, 0, 0}, Shape{3, 2})),
                 R"("lora_alpha": 4)");
    const lora::Overview overview = lora::overviewOf(openCheckpoint("adapter"));
    QCOMPARE(overview.summary, "rank 2 · scale 2 (adapter_config.json)");
    QCOMPARE(valuesOf(*overview.modules.at(0).update), (Values{6, 8, 0, 0, 0, 4, 0, 0, 0}));
    Progress progress;
    const Values spectrum = lora::spectrumOf(overview.modules[0], progress).singularValues;
    QCOMPARE(spectrum.size(), 2U);
    VERIFY_NEAR(spectrum[0], 10, 1e-9);
    VERIFY_NEAR(spectrum[1], 4, 1e-9);
  }
};

WEIGHBRIDGE_TEST(LoraMergeTest)

}  // namespace weighbridge::test

#include "lora_merge_test.moc"
