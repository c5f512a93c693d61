#include <QAbstractItemModelTester>
#include <QHeaderView>
#include <QTreeView>

#include "tests/ui/window_fixture.h"
#include "ui/plots/histogram_view.h"
#include "ui/widgets/card.h"

namespace weighbridge::test {

class InspectTest : public WindowTest {
  Q_OBJECT

  void setUp() override {
    WindowTest::setUp();
    open(writeSafetensors("m.safetensors",
                          {{"layers.10.w", floats({1, 2})},
                           {"layers.2.b", floats({0})},
                           {"layers.2.w", floats({0, 0, 5})},
                           {"embed", counting({4, 250})}},
                          {{"head", "embed"}, {"note", "<b>plain</b>"}}));
  }

 private slots:
  void theTreeIsInNaturalOrderAndRollsUp() {
    const QAbstractItemModelTester tester(visible<QTreeView>("tensorTree")->model());
    QCOMPARE(columnOf("tensorTree"), (QStringList{"m.safetensors", "embed", "head", "layers", "2", "10.w"}));
    QCOMPARE(columnOf("tensorTree", 3), (QStringList{"1,006", "1,000", "", "6", "4", "2"}));
    QCOMPARE(columnOf("tensorTree", 5), (QStringList{"0.4%", "0.1%", "0.1%", "50.0%", "75.0%", "0%"}));
  }

  void theFilterTakesTextAndPatterns() {
    press(Qt::Key_F, Qt::ControlModifier);
    type("HEAD");
    QCOMPARE(columnOf("tensorTree"), (QStringList{"m.safetensors", "head"}));
    fill("treeFilter", "*.w");
    QCOMPARE(columnOf("tensorTree"), (QStringList{"m.safetensors", "layers", "2.w", "10.w"}));
  }

  void downAndEnterLeadFromTheFilterToItsFirstMatch() {
    fill("treeFilter", "*.w");
    press(Qt::Key_Down);
    QCOMPARE(textOf("tensorTitle"), "layers.2.w");
    QVERIFY(visible("tensorTree")->hasFocus());
    fill("treeFilter", "");
    // Without waiting for the tree to follow.
    QTest::keyClicks(visible("treeFilter"), "head");
    press(Qt::Key_Return);
    QCOMPARE(textOf("tensorTitle"), "head");
  }

  void clickingAHeaderSorts() {
    QHeaderView* header = visible<QTreeView>("tensorTree")->header();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionPosition(3) + 20, 8});
    settle();
    QCOMPARE(columnOf("tensorTree"), (QStringList{"m.safetensors", "head", "layers", "10.w", "2", "embed"}));
  }

  void aGroupHasItsOwnPage() {
    QCOMPARE(columnOf("metadataTable", 1), QStringList{"<b>plain</b>"});
    clickRow("tensorTree", "layers");
    const auto* figures = visible<ui::FigureStrip>("summaryFigures");
    QCOMPARE((QStringList{figures->value(0), figures->value(1), figures->value(3)}),
             (QStringList{"6", "24 B", "50.0%"}));
  }

  void zoomingTheHistogramCountsAgain() {
    clickRow("tensorTree", "embed");
    QCOMPARE(visible<ui::FigureStrip>("tensorFigures")->value(1), "999");
    auto* histogram = visible<ui::HistogramView>();
    const auto total = [histogram] {
      return std::reduce(histogram->histograms()[0].counts.begin(), histogram->histograms()[0].counts.end());
    };
    QCOMPARE(total(), 1000);
    QTest::mouseClick(histogram->childAt(histogram->rect().center()), Qt::LeftButton);
    press(Qt::Key_Plus);
    QTRY_COMPARE(total(), 500);  // 249.75 to 749.25
  }

  void f2RenamesAGroupAndUndoTakesItBack() {
    clickRow("tensorTree", "layers");
    press(Qt::Key_F2);
    type("model.h");
    press(Qt::Key_Return);
    QCOMPARE(namesOf(document().result()), (Names{"embed", "head", "model.h.2.b", "model.h.2.w", "model.h.10.w"}));
    QCOMPARE(textOf("summaryTitle"), "model.h");
    press(Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(document().result().find("layers.2.b"));
  }

  void aTruncatedFileStaysBrowsable() {
    const Path cut = writeSafetensors("cut.safetensors", {{"a", floats({7})}, {"b", floats({1, 2})}});
    std::filesystem::resize_file(cut, std::filesystem::file_size(cut) - 3);
    open("cut.safetensors");
    clickRow("tensorTree", "a");
    QCOMPARE(visible<ui::FigureStrip>("tensorFigures")->value(0), "7");
    clickRow("tensorTree", "b");
    VERIFY_CONTAINS(textOf("tensorRemark").toStdString(), "lacks 3 of this tensor's 8 bytes");
  }
};

WEIGHBRIDGE_TEST(InspectTest)

}  // namespace weighbridge::test

#include "inspect_test.moc"
