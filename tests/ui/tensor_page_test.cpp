#include <QClipboard>
#include <QSlider>

#include "core/formats/open.h"
#include "core/io/file.h"
#include "tests/ui/inspect_fixture.h"
#include "ui/plots/histogram_view.h"
#include "ui/plots/spectrum_view.h"
#include "ui/plots/value_grid.h"
#include "ui/widgets/card.h"

namespace weighbridge::test {

class TensorPageTest : public InspectFixture {
  Q_OBJECT

  void show(const TensorPtr& tensor, const char* name = "w") {
    writeSafetensors("m/model.safetensors", {{name, tensor}});
    open("m");
    clickRow("tensorTree", name);
  }
  ui::HeatmapView* heatmap() { return visible<ui::HeatmapView>("heatmap"); }
  void waitForPicture() {
    QTRY_VERIFY(!heatmap()->isBusy());
    settle();
  }

  void scrollAt(QPointF point) {
    QWheelEvent notch(point, heatmap()->mapToGlobal(point), {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(heatmap(), &notch);
    waitForPicture();
  }

  void saveFromMenu(const QString& entry, const QString& file) {
    QMenu* menu = visible<QPushButton>("saveTensor")->menu();
    QTimer::singleShot(0, menu, [menu, entry] {
      for (QAction* action : menu->actions()) {
        if (action->text().contains(entry))
          QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
      }
      menu->close();
    });
    click("saveTensor");
    answerSaveDialog(file);
  }

 private slots:
  void oneValueIsVisibleAndCanBeReachedByZooming() {
    std::vector<int8_t> values(4000 * 3000);
    values[2345 * 3000 + 1234] = -3;
    show(tensorOf(DType::I8, values, Shape{4000, 3000}));
    const Box element{{2345, 1234}, {1, 1}};
    const QImage picture = heatmap()->grab().toImage();
    const QPoint spot = heatmap()->viewport().toWidget(element).center().toPoint();
    int coloured = 0;
    for (int i = 0; i < 25; ++i)
      coloured += picture.pixel(spot + QPoint(i % 5 - 2, i / 5 - 2)) != picture.pixel(spot + QPoint(40, 0));
    QVERIFY(coloured >= 4);
    for (int notch = 0; notch < 20; ++notch) scrollAt(spot + QPoint(3, 3));
    QVERIFY(heatmap()->viewport().visibleBox().count() < 400);
    QTest::mouseClick(heatmap(), Qt::LeftButton, {}, heatmap()->viewport().toWidget(element).center().toPoint());
    QTRY_VERIFY(textOf("readout").startsWith("[2345, 1234] = −3"));

    click("fitHeatmap");
    waitForPicture();
    QTest::mouseClick(heatmap(), Qt::LeftButton, {}, spot / 2);
    QTest::mouseDClick(heatmap(), Qt::LeftButton, {}, spot);
    QTRY_COMPARE(heatmap()->picked(), element.start);
  }

  void nextNaNGoesThroughEveryPlaneAndAround() {
    std::vector<float> values(3 * 40 * 50, 1);
    values[7] = values[2 * 2000 + 39 * 50] = NAN;
    show(floats(values, Shape{3, 40, 50}));
    for (const Shape& expected : {Shape{0, 0, 7}, Shape{2, 39, 0}, Shape{0, 0, 7}}) {
      click("nextNonFinite");
      QCOMPARE(heatmap()->picked(), expected);
      QCOMPARE(visible<QSlider>("axisSlider0")->value(), expected[0]);
    }
  }

  void anyTwoAxesCanBeShown() {
    show(counting({2, 3, 4}));
    choose("rowAxis", 0);
    QTest::keyClick(visible<QSlider>("axisSlider1"), Qt::Key_End);
    waitForPicture();
    QCOMPARE(heatmap()->frame()->picture.pixels, (Values{8, 9, 10, 11, 20, 21, 22, 23}));
  }

  void aConvolutionShowsAllItsKernelsUntilTwoAxesAreChosen() {
    show(counting({2, 2, 1, 3}));
    QCOMPARE(heatmap()->frame()->picture.pixels, (Values{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
    press(Qt::Key_G, Qt::ControlModifier);
    type("1, 1, 0, 1\r");
    click("valuesTab");
    QCOMPARE(visible<ui::ValueGrid>()->current(), (Shape{1, 1, 0, 1}));
    QCOMPARE(visible<ui::ValueGrid>()->textAt(1, 4), "10");
    click("heatmapTab");
    choose("columnAxis", 3);
    waitForPicture();
    QCOMPARE(heatmap()->frame()->picture.pixels, (Values{0, 1, 2, 6, 7, 8}));
    QVERIFY(visible("axisSlider1"));
  }

  void anIndexCanBeTypedAndValuesCopied() {
    show(counting({300, 200}));
    click("valuesTab");
    press(Qt::Key_G, Qt::ControlModifier);
    type("300, 0\r");
    QCOMPARE(textOf("readout"), "300 is outside axis 0, whose size is 300.");
    fill("goToIndex", "250, 150\r");
    QCOMPARE(visible<ui::ValueGrid>()->textAt(250, 150), "50150");
    press(Qt::Key_Right, Qt::ShiftModifier);
    press(Qt::Key_Down, Qt::ShiftModifier);
    press(Qt::Key_C, Qt::ControlModifier);
    QCOMPARE(QApplication::clipboard()->text(), "50150\t50151\n50350\t50351");
  }

  void theHistogramsHandlesSetTheColourRange() {
    show(floats({-8, 1, 2, 8}, Shape{2, 2}));
    QCOMPARE(heatmap()->colourRange(), (ui::ColourRange{-8, 8}));
    VERIFY_CONTAINS(textOf("histogramHint").toStdString(), "median = 1");
    const ui::HistogramMarks* marks = visible<ui::HistogramView>()->marks();
    auto* plot = qobject_cast<QWidget*>(marks->parent());
    const QPoint high = marks->gripOf(true).toPoint();
    const QPoint halfway = (marks->gripOf(true) * 0.75 + marks->gripOf(false) * 0.25).toPoint();
    QTest::mousePress(plot, Qt::LeftButton, {}, high);
    QTest::mouseMove(plot, halfway);
    QTest::mouseRelease(plot, Qt::LeftButton, {}, halfway);
    VERIFY_NEAR(heatmap()->colourRange().low, -4, 0.05);
    VERIFY_NEAR(heatmap()->colourRange().high, 4, 0.05);
    click("fitHistogram");
    QCOMPARE(heatmap()->colourRange().high, 8);
  }

  void sparsityAndSpectrumHaveTheirTabs() {
    show(floats({4, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0}, Shape{3, 4}));
    click("profileTab");
    fill("nearZero", "3");
    const auto* figures = visible<ui::FigureStrip>("profileFigures");
    QCOMPARE(
        (QStringList{figures->value(0), figures->value(1), figures->value(2), figures->value(3), figures->value(4)}),
        (QStringList{"83.3%", "91.7%", "1", "2", "100%"}));
    QCOMPARE(valuesOf(*visible<ui::HeatmapView>("rowPlot")->tensor()), (Values{4, 0, 3}));
    click("spectrumTab");
    QCOMPARE(visible<ui::SpectrumView>()->spectrum()->singularValues, (Values{4, 3, 0}));
    QVERIFY(textOf("spectrumSummary").startsWith("Stable rank 1.56"));
  }

  void embeddingRowsCarryTheirTokens() {
    writeFile("m/vocab.txt", "[PAD]\r\n<b>\r\n");
    show(floats({1, 2, 3, 4}, Shape{2, 2}), "wte.weight");
    fill("goToIndex", "1, 0\r");
    QTRY_VERIFY(textOf("readout").startsWith("[1, 0] = 3 · “<b>”"));
  }

  void plotsAndTensorsCanBeSaved() {
    show(tensorOf<uint16_t>(DType::BF16, {0x3F80, 0xC000}));
    QVERIFY(heatmap()->isLinePlot());
    saveFromMenu("Line plot", "line.png");
    QCOMPARE(QImage("line.png").size(), heatmap()->size() * 2);
    saveFromMenu("Histogram", "histogram.PDF");
    QVERIFY(readSmallFile("histogram.PDF").starts_with("%PDF"));
    saveFromMenu(".npy", "layer.weight");
    const TensorPtr saved = openCheckpoint("layer.weight.npy").entries().front().tensor;
    QCOMPARE(saved->dtype(), DType::F32);
    QCOMPARE(valuesOf(*saved), (Values{1, -2}));
  }

  void linkedViewsMoveTogetherAndShareTheirColours() {
    std::array<ui::HeatmapView, 3> views;
    for (int i = 0; i < 3; ++i) {
      views[i].setTensor(floats(std::vector<float>(500 * 500, static_cast<float>(i + 1)), Shape{500, 500}));
      views[i].show();
      if (i > 0) views[0].linkTo(&views[i]);
    }
    views[0].shareColoursWith(&views[1]);
    views[2].goTo({400, 30});
    QCOMPARE(views[1].picked(), (Shape{400, 30}));
    QCOMPARE(views[1].viewport().visible, views[2].viewport().visible);
    QTRY_COMPARE(views[0].colourRange().high, 2);
  }
};

WEIGHBRIDGE_TEST(TensorPageTest)

}  // namespace weighbridge::test

#include "tensor_page_test.moc"
