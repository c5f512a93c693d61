#include "core/formats/open.h"
#include "tests/support/lora_fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class LoraTest : public Test {
  Q_OBJECT

  void setUp() override {
    writeSafetensors("base.safetensors", {{"q.weight", floats({1, 0, 0, 0}, Shape{2, 2})}});
    writeAdapter(loraPair("base_model.model.q"), R"("lora_alpha": 2)");
  }

 private slots:
  void auditsAnExportOverItsOwnSource() {
    const CliRun run =
        runCli({"convert", "base.safetensors", "base.safetensors", "--force", "--lora", "adapter", "--json"});
    QCOMPARE(run.exitCode, 0);
    const Json row = run.json()["lora"].at(0);
    QVERIFY(row["target"] == "q.weight" && row["rank"] == 1 && row["scale"] == 2 && row["lost_fraction"] == 0);
    QCOMPARE(plainText(row["scale_from"]), "alpha 2 (adapter_config.json) / rank 1");
    VERIFY_NEAR(row["relative_l2"].get<double>(), std::sqrt(500), 1e-5);
    QCOMPARE(valuesOf(openCheckpoint("base.safetensors"), "q.weight"), (Values{7, 12, 8, 16}));
  }

  void checksSomebodysMergeWithoutWriting() {
    VERIFY_CONTAINS(runCli({"convert", "base.safetensors", "merged.safetensors", "--lora", "adapter"}).out,
                    "1 module · rank 1 · scale 2 (adapter_config.json)");
    QCOMPARE(runCli({"diff", "base.safetensors", "merged.safetensors", "--lora", "adapter"}).exitCode, 0);
    QCOMPARE(runCli({"diff", "base.safetensors", "base.safetensors", "--lora", "adapter"}).exitCode, 1);
  }
};

WEIGHBRIDGE_TEST(LoraTest)

}  // namespace weighbridge::test

#include "lora_test.moc"
