#include <QButtonGroup>
#include <QClipboard>
#include <QLabel>
#include <QMenuBar>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <QStringListModel>
#include <QTabBar>

#include "tests/support/lora_fixtures.h"
#include "tests/ui/tour_fixture.h"
#include "ui/plots/heatmap_view.h"
#include "ui/plots/layer_map.h"
#include "ui/widgets/cell_delegate.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::test {
namespace {

QString describe(const QWidget* widget) {
  return QString("%1 '%2' in %3")
      .arg(widget->metaObject()->className(), widget->objectName(), widget->parent()->metaObject()->className());
}

/// What answers to the mouse or the keyboard, leaving out the parts of such a control.
QWidgetList controlsIn(const QWidget* root) {
  const auto isControl = [](const QWidget* widget) {
    return (widget->focusPolicy() & Qt::TabFocus) || qobject_cast<const QPushButton*>(widget) ||
           qobject_cast<const QComboBox*>(widget) || qobject_cast<const QLineEdit*>(widget);
  };
  QWidgetList controls = root->findChildren<QWidget*>();
  controls.removeIf([&](const QWidget* widget) {
    const QWidget* parent = widget->parentWidget();
    const bool isPart = parent->inherits("QTabBar") || parent->inherits("QAbstractSpinBox");
    return !widget->isVisible() || !widget->isEnabled() || widget->focusProxy() || isPart || !isControl(widget);
  });
  return controls;
}

bool hasSpokenName(const QWidget* control) {
  const auto* button = qobject_cast<const QAbstractButton*>(control);
  const QString name = qobject_cast<const QComboBox*>(control)
                           ? control->accessibleDescription()
                           : control->accessibleName() + (button ? button->text() : QString());
  return std::ranges::any_of(name, [](QChar c) { return c.isLetter(); }) ||
         std::ranges::count(control->window()->findChildren<QLabel*>(), control, &QLabel::buddy) > 0;
}

/// Tab stops once in a group of buttons, and the arrows do the rest.
const QObject* tabStopOf(const QWidget* control) {
  const auto* button = qobject_cast<const QAbstractButton*>(control);
  return button && button->group() ? static_cast<const QObject*>(button->group()) : control;
}

void collectMenus(QWidget* menu, QWidgetList& menus) {
  menus << menu;
  for (QAction* action : menu->actions()) {
    if (!action->menu() || !action->isEnabled()) continue;
    emit action->menu()->aboutToShow();
    collectMenus(action->menu(), menus);
  }
}

}  // namespace

class DesktopTest : public TourFixture {
  Q_OBJECT

  /// Presses Tab until the control has the keyboard.
  void tabTo(const char* name) {
    for (int i = 0; i < 60 && QApplication::focusWidget()->objectName() != name; ++i) press(Qt::Key_Tab);
    QCOMPARE(QApplication::focusWidget()->objectName(), name);
  }

 private slots:
  void everyControlHasANameForScreenReaders() {
    QSet<QString> nameless;
    visitEveryPage([&](QWidget* root) {
      for (const QWidget* control : controlsIn(root)) {
        if (!hasSpokenName(control)) nameless << describe(control);
      }
    });
    QVERIFY2(nameless.isEmpty(), qPrintable(nameless.values().join("; ")));
  }

  void tabReachesEveryControl() {
    QSet<QString> missed;
    visitEveryPage([&](QWidget* root) {
      const QWidgetList controls = controlsIn(root);
      QSet<const QObject*> reached;
      for (qsizetype i = 0; i <= controls.size(); ++i) {
        QTest::keyClick(root->focusWidget() ? root->focusWidget() : root, Qt::Key_Tab);
        reached << tabStopOf(root->focusWidget());
      }
      for (const QWidget* control : controls) {
        if (!reached.contains(tabStopOf(control))) missed << describe(control);
      }
    });
    QVERIFY2(missed.isEmpty(), qPrintable(missed.values().join("; ")));
  }

  void everyPageFitsASmallScreen() {
    // What a title bar leaves of 1280 × 720.
    const QSize small(1280, 690);
    window->resize(small);
    visitEveryPage([&](QWidget* root) {
      QCOMPARE(root->size().boundedTo(small), root->size());
      for (const QScrollArea* area : root->findChildren<QScrollArea*>()) {
        QVERIFY(!area->isVisible() || area->widget()->width() <= area->viewport()->width());
      }
    });
  }

  void noKeyIsUsedTwice() {
    open("a");
    clickRow("tensorTree", "conv");
    QWidgetList menus;
    collectMenus(window->menuBar(), menus);
    QSet<QKeySequence> shortcuts;
    for (const QWidget* menu : menus) {
      QSet<QKeySequence> mnemonics;
      for (const QAction* action : menu->actions()) {
        const QKeySequence mnemonic = QKeySequence::mnemonic(action->text());
        QVERIFY2(mnemonic.isEmpty() || !mnemonics.contains(mnemonic), qPrintable(action->text()));
        mnemonics << mnemonic;
        for (const QKeySequence& shortcut : action->shortcuts()) {
          QVERIFY2(!shortcuts.contains(shortcut), qPrintable(action->text()));
          shortcuts << shortcut;
        }
      }
    }
    QVERIFY(shortcuts.contains(QKeySequence::Open));
  }

  void tabOutlinesAViewAndFollowsTheLayout() {
    open("a");
    tabTo("layerMap");
    QCOMPARE(visible("focusOutline")->parent(), visible("layerMap"));
    press(Qt::Key_Backtab, Qt::ShiftModifier);
    QVERIFY(visible("mapScale")->hasFocus() && !visible("focusOutline"));
    runCommand("add step drop");
    press(Qt::Key_Tab);
    QVERIFY(visible("openRecipe")->hasFocus());
  }

  void arrowsMoveAmongTheViewsOfATensor() {
    open("a");
    clickRow("tensorTree", "conv");
    tabTo("heatmapTab");
    press(Qt::Key_Right);
    QVERIFY(visible("valueGrid"));
  }

  void keysAloneFindEachNaN() {
    open("b");
    press(Qt::Key_F3);
    QCOMPARE(textOf("tensorTitle"), "layers.0.q.weight");
    QVERIFY(textOf("readout").startsWith("[1, 0] = NaN"));
    press(Qt::Key_F4);
    QCOMPARE(textOf("tensorTitle"), "layers.1.q.weight");
    QVERIFY(textOf("readout").startsWith("[0, 1] = NaN"));
    press(Qt::Key_F4, Qt::ShiftModifier);
    QCOMPARE(textOf("tensorTitle"), "layers.0.q.weight");
  }

  void f3GoesOnToTheNextTensorAndAround() {
    open(writeSafetensors("m.safetensors", {{"a", floats({1, NAN, NAN})}, {"b", floats({INFINITY, 2, NAN})}}));
    QStringList stops;
    for (int i = 0; i < 5; ++i) {
      press(Qt::Key_F3);
      stops << textOf("tensorTitle") + visible("heatmap")->accessibleDescription();
    }
    QCOMPARE(stops, (QStringList{"a[1] = NaN", "a[2] = NaN", "b[0] = Inf", "b[2] = NaN", "a[1] = NaN"}));
  }

  void aTabHasAMenuAndClosesOnAMiddleClick() {
    window->openAll({"a", "b", "adapter"});
    settle();
    auto* tabs = visible<QTabBar>("documentTabs");
    QTest::mouseClick(tabs, Qt::MiddleButton, {}, tabs->tabRect(2).center());
    QCOMPARE(tabs->count(), 2);
    for (const Qt::Key mnemonic : {Qt::Key_P, Qt::Key_O}) {
      emit tabs->customContextMenuRequested(tabs->tabRect(0).center());
      QTest::keyClick(QApplication::activePopupWidget(), mnemonic);
      settle();
    }
    QCOMPARE(QApplication::clipboard()->text(), QDir::current().filePath("a"));
    QVERIFY(tabs->count() == 1 && tabs->tabText(0) == "a");
  }

  void cancellingStopsCloseOthers() {
    window->openAll({"a", "b", "adapter"});
    settle();
    window->workspace().documents().front()->addStep({"drop", {{"match", "conv"}}});
    auto* tabs = visible<QTabBar>("documentTabs");
    emit tabs->customContextMenuRequested(tabs->tabRect(2).center());
    whenAsked(&QWidget::close);
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_O);
    settle();
    QCOMPARE(tabs->count(), 3);
    runCommand("go to tab adapter");
    QCOMPARE(document().title(), "adapter");
  }

  void anAllZeroSideTakesTheOthersColours() {
    writeSafetensors("x.safetensors", {{"w", floats({-0.25, 0.25, 0.25, -0.25}, Shape{2, 2})}});
    writeSafetensors("y.safetensors", {{"w", zeros({2, 2})}});
    window->openAll({"x.safetensors", "y.safetensors"});
    settle();
    for (const char* side : {"heatmapA", "heatmapB"}) {
      QCOMPARE(visible<ui::HeatmapView>(side)->colourRange(), (ui::ColourRange{-0.25, 0.25}));
    }
  }

  void theMapShowsLayersAndExpertsButNoOptimizerState() {
    NamedTensors tensors;
    for (int i = 0; i < 6; ++i) {
      tensors.emplace_back(fmt::format("layers.{}.experts.{}.w", i / 3, i % 3), floats({1}));
      tensors.emplace_back(fmt::format("optimizer.state.{}.step", i), floats({1}));
    }
    open(writeSafetensors("m.safetensors", tensors));
    QCOMPARE(visible<ui::LayerMap>()->cells().size(), 2U);
    click("foldRepeats");
    document().select(ui::Selection::tensor("layers.1.experts.2.w"));
    settle();
    QVERIFY(columnOf("tensorTree").contains("1 · 2"));
  }

  void longTitlesGiveWayToShortOnes() {
    window->resize(1280, 690);
    for (const char letter : {'w', 'x', 'y', 'z'})
      open(writeSafetensors(std::string(60, letter), {{"w", floats({1})}}));
    open("adapter");
    const auto* tabs = visible<QTabBar>("documentTabs");
    QCOMPARE(tabs->tabText(4), "adapter");
    QVERIFY(tabs->sizeHint().width() <= tabs->width());
  }

  void theOverviewsMapKeepsARowForEachLabel() {
    NamedTensors tensors;
    for (int i = 0; i < 60; ++i) tensors.emplace_back(fmt::format("layers.{}.part{}", i % 2, i / 2), floats({1}));
    window->resize(1280, 690);
    open(writeSafetensors("m.safetensors", tensors));
    QVERIFY(visible("layerMap")->height() > 30 * window->fontMetrics().ascent());
  }

  void keysAloneMergeAnAdapterAndExport() {
    open("a");
    runCommand("add merge lora");
    type("adapter");
    press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
    type("merged.safetensors");
    tabTo("cancel");
    press(Qt::Key_Return);
    QVERIFY(!QApplication::activeModalWidget() && !std::filesystem::exists("merged.safetensors"));
    press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
    type("merged.safetensors");
    press(Qt::Key_Return);
    open("merged.safetensors");
    // The update is {{3, 6}, {4, 8}}.
    QCOMPARE(valuesOf(document().source(), "q.weight"), (Values{7, 9, 6, 9}));
  }

  void theCommandListOpensARecentCheckpoint() {
    open("adapter");
    press(Qt::Key_W, Qt::ControlModifier);
    runCommand("recent adapter");
    QCOMPARE(window->windowTitle(), "adapter — Weighbridge");
  }

  void copyInTheMenuCopiesFromTheViewThatHasTheKeyboard() {
    open("a");
    press(Qt::Key_3, Qt::ControlModifier);
    clickRow("previewTable", "conv");
    runCommand("edit copy");
    QVERIFY(QApplication::clipboard()->text().startsWith("conv\tconv\t2 × 2 × 2"));
  }

  void copyInTheTreeTakesTheWholeRow() {
    open("a");
    clickRow("tensorTree", "conv");
    press(Qt::Key_C, Qt::ControlModifier);
    QVERIFY(QApplication::clipboard()->text().startsWith("conv\t2 × 2 × 2\tF32\t8\t0%"));
  }

  void aLongCopyArrivesWhole() {
    constexpr int kRows = 30'000;
    QStringList lines;
    for (int i = 0; i < kRows; ++i) lines << QString::number(i);
    QStringListModel model(lines);
    ui::TableView table(&model, "long");
    table.selectAll();
    QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
    QTRY_VERIFY_WITH_TIMEOUT(QApplication::clipboard()->text() == lines.join('\n'), 60'000);
  }

  void theLayoutIsRemembered() {
    open("a");
    press(Qt::Key_3, Qt::ControlModifier);
    const int before = visible<QSplitter>()->sizes().front();
    QSplitterHandle* handle = visible<QSplitter>()->handle(1);
    QTest::mousePress(handle, Qt::LeftButton, {}, {5, 50});
    QTest::mouseMove(handle, {105, 50});
    QTest::mouseRelease(handle, Qt::LeftButton, {}, {5, 50});
    open("b");
    QVERIFY(std::abs(visible<QSplitter>()->sizes().front() - before - 100) <= 2);
  }

  void anErrorIsInViewAtOnceAndWhatIsCutOffCanBeDropped() {
    window->resize(1280, 690);
    const Path file = "a/model.safetensors";
    std::filesystem::resize_file(file, std::filesystem::file_size(file) - 4);
    open("a");
    QCOMPARE(visible("findingExplanation")->visibleRegion().boundingRect(), visible("findingExplanation")->rect());
    QVERIFY(textOf("findingExplanation").startsWith("'model.safetensors' is truncated"));
    press(Qt::Key_3, Qt::ControlModifier);
    click("addSuggestion");
    QCOMPARE(namesOf(document().result()), (Names{"conv", "layers.0.q.weight", "layers.1.q.weight"}));
  }

  void anAdapterOffersTheBaseThatItsConfigNames() {
    writeAdapter(loraPair("q"), R"("lora_alpha": 1, "base_model_name_or_path": "a")");
    open("adapter");
    chooseFromMenu("mergeInto", "mergeIntoNamedBase");
    QCOMPARE(textOf("convertBanner"), "(absent)");
    QCOMPARE(valuesOf(document().result(), "q.weight"), (Values{7, 9, 6, 9}));
  }

  void aLowWindowGivesTheHistogramsATabOfTheirOwn() {
    window->openAll({"a", "b"});
    settle();
    QVERIFY(visible("heatmapA") && visible("overlaidHistograms") && !visible("pairHistogramsTab"));
    window->resize(1280, 500);
    settle();
    QVERIFY(visible("heatmapA") && !visible("overlaidHistograms"));
    click("pairHistogramsTab");
    QVERIFY(!visible("heatmapA") && visible("overlaidHistograms"));
    QCOMPARE(textOf("pairReadout"), "");
    click("picturesTab");
    QVERIFY(!textOf("pairReadout").isEmpty());
  }

  void aLongNameKeepsWhatTellsItFromOthers() {
    const QFontMetricsF metrics(window->font());
    for (const auto& [name, shortened] : {std::pair("model.encoder.layers.9.k_proj.bias", "…encoder…9.k_proj.bias"),
                                          {"down_proj.weight", "down_proj…"}}) {
      QCOMPARE(ui::shortenedName(name, metrics, metrics.horizontalAdvance(shortened) + 1), shortened);
    }
  }
};

WEIGHBRIDGE_TEST(DesktopTest)

}  // namespace weighbridge::test

#include "desktop_test.moc"
