#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>

#include "core/io/file.h"
#include "tests/ui/window_fixture.h"
#include "ui/plots/heatmap_view.h"
#include "ui/plots/histogram_view.h"
#include "ui/plots/layer_map.h"
#include "ui/plots/spectrum_view.h"

namespace weighbridge::test {

class CompareTest : public WindowTest {
  Q_OBJECT

  /// Layer 0 is frozen, layer 1 has one element moved by 2, and layer 2 is scaled.
  void setUp() override {
    WindowTest::setUp();
    std::vector<float> nudged(400, 1);
    nudged[7 * 20 + 13] = 3;
    const auto ones = [] { return floats(std::vector<float>(400, 1), Shape{20, 20}); };
    writeSafetensors("a.safetensors",
                     {{"h.0.w", ones()}, {"h.1.w", ones()}, {"h.2.w", floats({3, 4})}, {"=<b>old", floats({9})}},
                     {{"step", "1"}});
    writeSafetensors("b.safetensors",
                     {{"h.0.w", ones()},
                      {"h.1.w", floats(nudged, Shape{20, 20})},
                      {"h.2.w", floats({4.5, 6})},
                      {"new", floats({8})}},
                     {{"step", "2"}});
    window->openAll({"a.safetensors", "b.safetensors"});
    settle();
  }

  std::string savedReport(const QString& name) {
    whenAsked([name](QWidget* dialog) {
      auto* field = dialog->findChild<QLineEdit*>("fileNameEdit");
      field->setText(QDir().absoluteFilePath(name));
      QTest::keyClick(field, Qt::Key_Return);
    });
    click("saveReport");
    [&] { QTRY_VERIFY(QFile::exists(name)); }();
    return readSmallFile(name.toStdString());
  }

 private slots:
  void theListIsRankedAndFilteredByStatus() {
    QCOMPARE(columnOf("pairTable"), (QStringList{"h.2.w", "h.1.w", "=<b>old", "new"}));
    QCOMPARE(columnOf("pairTable", 1), (QStringList{"50.0%", "10.0%", "", ""}));
    QCOMPARE(columnOf("pairTable", 3).front(), "scaled by 1.5");
    QCOMPARE(visible<ui::HistogramView>("overlaidHistograms")->histograms().size(), 2U);
    click("changed");
    click("same");
    QCOMPARE(columnOf("pairTable"), (QStringList{"=<b>old", "new", "h.0.w"}));
  }

  void theTreeRollsChangesUp() {
    visible("pairLayout")->setFocus();
    press(Qt::Key_Down);
    const QAbstractItemModelTester tester(visible<QAbstractItemView>("pairTree")->model());
    const qsizetype group = columnOf("pairTree").indexOf("h");
    // √(4 + 6.25) / √825
    QCOMPARE(columnOf("pairTree", 1).value(group), "11.1%");
    QCOMPARE(columnOf("pairTree", 3).value(group), "2 of 3 differ");
  }

  void keysStepThroughChangesAndSwapSides() {
    press(Qt::Key_F8);
    QCOMPARE(textOf("pairTitle"), "h.1.w");
    QCOMPARE(document().selection().name, "h.1.w");
    press(Qt::Key_X, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(columnOf("pairTable", 1).front(), "33.3%");
  }

  void theLargestDifferenceIsOneClickAwayOnAllThreePictures() {
    clickRow("pairTable", "h.1.w");
    QCOMPARE(textOf("largestDifference"), "Largest difference 2 at [7, 13]");
    click("largestDifference");
    for (const char* name : {"heatmapA", "heatmapB", "heatmapDelta"})
      QCOMPARE(visible<ui::HeatmapView>(name)->picked(), (Shape{7, 13}));
    click("pairFiguresTab");
    QCOMPARE(columnOf("pairFigures", 2).value(3), "3");
    click("deltaSpectrumTab");
    QVERIFY(visible<ui::SpectrumView>()->spectrum().has_value());
  }

  void aCellOfTheMapRevealsItsPair() {
    auto* map = visible<ui::LayerMap>("changeMap");
    QCOMPARE(map->cells()[0].state, ui::MapCell::State::Unchanged);
    QTest::mouseClick(map, Qt::LeftButton, {}, map->areaOf(0).center().toPoint());
    settle();
    QCOMPARE(textOf("pairTitle"), "h.0.w");
    click("settingsTab");
    QCOMPARE(columnOf("settingChanges", 3), QStringList{"2"});
  }

  void aToleranceHidesSmallChanges() {
    chooseFromMenu("tolerance", "toleranceCustom");
    fill("absoluteTolerance", "lots");
    click("confirm");
    VERIFY_CONTAINS(textOf("questionProblem").toStdString(), "'lots'");
    fill("absoluteTolerance", "2");
    click("confirm");
    QCOMPARE(textOf("compareHeadline"), "No change in the 3 tensors that both have.");
  }

  void aRuleOfOnesOwnPairsTwoNames() {
    click("editPairing");
    type("*old = new");
    click("confirm");
    QCOMPARE(textOf("comparePairing"), "Paired 1 by your rules.");
  }

  void twoTensorsOfOneCheckpointAreComparedByHand() {
    press(Qt::Key_W, Qt::ControlModifier);
    click("compareWithin");
    clickRow("firstNames", "h.0.w");
    clickRow("secondNames", "h.1.w");
    click("confirm");
    QCOMPARE(textOf("pairTitle"), "h.0.w");
    QCOMPARE(valuesOf(*visible<ui::HeatmapView>("heatmapDelta")->tensor()), Values(400, 0));
  }

  void namesStayTextInReports() {
    const std::string page = savedReport("report.html");
    VERIFY_CONTAINS(page, "=&lt;b&gt;old");
    VERIFY_CONTAINS(page, "h.1.w: 10.0%");
    VERIFY_CONTAINS(savedReport("report.csv"), "\"'=<b>old\",,only_a");
  }
};

WEIGHBRIDGE_TEST(CompareTest)

}  // namespace weighbridge::test

#include "compare_test.moc"
