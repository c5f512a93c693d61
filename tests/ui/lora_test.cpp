#include <QHeaderView>
#include <QTableView>

#include "tests/support/lora_fixtures.h"
#include "tests/ui/window_fixture.h"
#include "ui/plots/heatmap_view.h"
#include "ui/plots/spectrum_view.h"

namespace weighbridge::test {

class LoraTest : public WindowTest {
  Q_OBJECT

  /// The update of 'k' is all 2⁻¹⁰, which BF16 loses beside 1. That of 'q' is {{3, 6}, {4, 8}}.
  static void writeFiles(std::string_view settings) {
    const std::vector<uint16_t> ones(4, 0x3F80);
    writeSafetensors("base.safetensors", {{"k.weight", tensorOf(DType::BF16, ones, Shape{2, 2})},
                                          {"q.weight", tensorOf(DType::BF16, ones, Shape{2, 2})}});
    writeAdapter(loraPair("k", floats({0x1p-10, 0x1p-10}, Shape{1, 2}), floats({1, 1}, Shape{2, 1})) + loraPair("q"),
                 settings);
  }

  void mergeFromTheAdaptersPage() {
    open("base.safetensors");
    open("adapter");
    chooseFromMenu("mergeInto", "choose_base.safetensors");
  }

 private slots:
  void pairsTheFactorsOfAnAdapterOpenedAlone() {
    writeFiles(R"("lora_alpha": 2)");
    open("adapter");
    QCOMPARE(textOf("adapterSummary"), "PEFT adapter · 2 modules · rank 1 · scale 2 (adapter_config.json)");
    QCOMPARE(columnOf("adapterModules"), (QStringList{"k", "q"}));
    QCOMPARE(columnOf("adapterModules", 2), (QStringList{"2 × 1", "2 × 1"}));

    clickRow("adapterModules", "k");
    press(Qt::Key_Down);
    QCOMPARE(valuesOf(*visible<ui::HeatmapView>()->tensor()), (Values{6, 12, 8, 16}));
    VERIFY_NEAR(visible<ui::SpectrumView>()->spectrum()->singularValues.at(0), std::sqrt(500), 1e-6);

    const QHeaderView* header = visible<QTableView>("adapterModules")->horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(4) + 20, 5});
    QCOMPARE(columnOf("adapterModules"), (QStringList{"q", "k"}));
    QCOMPARE(valuesOf(*visible<ui::HeatmapView>()->tensor()), (Values{6, 12, 8, 16}));
  }

  void showsNothingOfThisForAPlainModel() {
    writeFiles("");
    open("base.safetensors");
    QVERIFY(!visible("adapterTabs"));
    press(Qt::Key_3, Qt::ControlModifier);
    QVERIFY(!visible("loraAudit"));
  }

  void aMergeIsComparedWithItsBaseAndItsWarningsReachTheExport() {
    writeFiles(R"("lora_alpha": 1, "target_modules": ["k", "q", "v"])");
    mergeFromTheAdaptersPage();
    VERIFY_CONTAINS(textOf("stepOutcome").toStdString(), "rank 1");
    VERIFY_CONTAINS(textOf("stepWarnings").toStdString(), "lists 'v'");
    click("export");
    VERIFY_CONTAINS(textOf("exportFinding").toStdString(), "BF16 rounds away");
    press(Qt::Key_Escape);
    press(Qt::Key_2, Qt::ControlModifier);
    QVERIFY(textOf("compareHeadline").startsWith("1 of 2 tensors changed"));
  }

  void auditsAMergeAndOffersAWiderType() {
    window->resize(1440, 900);
    writeFiles(R"("lora_alpha": 1)");
    mergeFromTheAdaptersPage();
    QVERIFY(!visible("alphaQuestion"));
    QCOMPARE(columnOf("loraAudit"), (QStringList{"k.weight", "q.weight"}));
    QCOMPARE(columnOf("loraAudit", 3).front(), "alpha 1 (adapter_config.json) / rank 1");
    QCOMPARE(textOf("loraAuditSummary"), "2 modules · rounding undoes 50.0% of the updated elements");

    QTest::mouseClick(visible("loraAdvice")->findChildren<QPushButton*>().back(), Qt::LeftButton);
    settle();
    QCOMPARE(columnOf("loraAudit", 5), (QStringList{"0%", "0%"}));
    QVERIFY(!visible("loraAdvice"));
    QCOMPARE(valuesOf(document().result(), "k.weight"), Values(4, 1 + 0x1p-10));

    clickRow("loraAudit", "q.weight");
    press(Qt::Key_Return);
    QCOMPARE(window->workspace().mode(), ui::Mode::Inspect);
    QCOMPARE(document().selection().name, "q.weight");
  }

  void tellsSeveralAdaptersApart() {
    window->resize(1440, 900);
    writeFiles(R"("lora_alpha": 1)");
    writeAdapter(loraPair("q"), R"("lora_alpha": 3)", "second");
    mergeFromTheAdaptersPage();
    open("second");
    press(Qt::Key_1, Qt::ControlModifier);
    chooseFromMenu("mergeInto", "choose_base.safetensors");
    QCOMPARE(columnOf("loraAudit", 3).back(), "second: alpha 3 (adapter_config.json) / rank 1");
    QCOMPARE(valuesOf(document().result(), "q.weight"), (Values{13, 25, 17, 33}));
  }

  void asksForAlphaWithoutAConfig() {
    writeFiles("");
    mergeFromTheAdaptersPage();
    QVERIFY(textOf("alphaQuestion").contains("rank is 1"));
    QVERIFY(!visible("loraAudit"));
    click("alphaUsual");
    QCOMPARE(valuesOf(document().result(), "q.weight"), (Values{97, 193, 129, 256}));
    QVERIFY(!visible("alphaQuestion"));
    press(Qt::Key_Z, Qt::ControlModifier);
    click("alphaAsRank");
    QCOMPARE(valuesOf(document().result(), "q.weight"), (Values{4, 7, 5, 9}));
  }
};

WEIGHBRIDGE_TEST(LoraTest)

}  // namespace weighbridge::test

#include "lora_test.moc"
