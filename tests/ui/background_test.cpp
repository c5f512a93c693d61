#include <QAbstractButton>
#include <QThread>
#include <atomic>

#include "tests/ui/window_fixture.h"
#include "ui/inspect/sparkline.h"
#include "ui/inspect/value_scan.h"
#include "ui/plots/kept_distribution.h"
#include "ui/widgets/settings.h"

namespace weighbridge::test {

/// What is worked out behind the user's back, and when.
class BackgroundTest : public WindowTest {
  Q_OBJECT

  template <class Result>
  static bool knows(const ui::Document& owner, const char* name) {
    return owner.shown().find(name)->tensor->memo().find<Result>() != nullptr;
  }

  /// Presses Escape as the next job that the status bar would show begins, so that it cannot be over first.
  void stopNextJob() {
    const auto watch = std::make_shared<QMetaObject::Connection>();
    *watch = connect(&ui::JobCenter::instance(), &ui::JobCenter::changed, window.get(), [this, watch] {
      const auto& running = ui::JobCenter::instance().running();
      if (running.empty() || running.back()->label.isEmpty()) return;
      disconnect(*watch);
      QTest::keyClick(window.get(), Qt::Key_Escape);
    });
  }

 private slots:
  void onlyTheCheckpointInInspectIsScanned() {
    writeSafetensors("a.safetensors", {{"shared", floats({1, 2})}, {"x", floats({0, 5})}});
    writeSafetensors("b.safetensors", {{"shared", floats({1, 3})}, {"y", floats({0, 0, 0, 7})}});
    window->openAll({"a.safetensors", "b.safetensors"});
    settle();
    const auto scansDone = [this] {
      return std::ranges::count_if(window->findChildren<ui::ValueScan*>(), &ui::ValueScan::isChecked);
    };
    QCOMPARE(scansDone(), 0);
    press(Qt::Key_1, Qt::ControlModifier);
    QCOMPARE(scansDone(), 1);
    QVERIFY(visible("tensorTree")->hasFocus());
    QCOMPARE(columnOf("tensorTree", 5), (QStringList{"50.0%", "0%", "75.0%"}));
    press(Qt::Key_Tab, Qt::ControlModifier);
    QCOMPARE(columnOf("tensorTree", 5), (QStringList{"25.0%", "0%", "50.0%"}));
  }

  void aScanThatWasLeftCarriesOn() {
    window->openAll({QString::fromStdString(writeSafetensors("m.safetensors", {{"w", floats({0, 1})}}).string())});
    const auto leave = [this] { window->workspace().setMode(ui::Mode::Convert); };
    connect(&document(), &ui::Document::stateChanged, this, leave);
    settle();
    QVERIFY(!window->findChild<ui::ValueScan*>()->isChecked());
    press(Qt::Key_1, Qt::ControlModifier);
    QVERIFY(window->findChild<ui::ValueScan*>()->isChecked());
    QCOMPARE(columnOf("tensorTree", 5), (QStringList{"50.0%", "50.0%"}));
    QCOMPARE(textOf("scanBanner"), "(absent)");
  }

  void inspectCatchesUpWithEditsMadeElsewhere() {
    open(writeSafetensors("m.safetensors", {{"kept", floats({1})}, {"lost", floats({NAN})}}));
    press(Qt::Key_3, Qt::ControlModifier);
    clickRow("previewTable", "lost");
    press(Qt::Key_Delete);
    press(Qt::Key_1, Qt::ControlModifier);
    QCOMPARE(columnOf("tensorTree"), (QStringList{"m.safetensors", "kept"}));
    QCOMPARE(columnOf("findingsTable"), QStringList());
  }

  void escapeStopsTheSparklinesAndResumeDrawsThem() {
    open(writeSafetensors("m.safetensors", {{"0.a", noise({2000}, 1)}, {"0.b", noise({2000}, 2)}, {"z", floats({1})}}));
    QTRY_VERIFY(knows<ui::Sparkline>(document(), "z"));
    clickRow("tensorTree", "0");
    QVERIFY(!knows<ui::Sparkline>(document(), "0.a"));
    stopNextJob();
    press(Qt::Key_Right);
    QTRY_COMPARE(textOf("scanBanner"), "Reading the values was stopped.");
    QVERIFY(!knows<ui::Sparkline>(document(), "0.a"));
    QTest::mouseClick(visible("scanBanner")->findChild<QAbstractButton*>(), Qt::LeftButton);
    QTRY_VERIFY(knows<ui::Sparkline>(document(), "0.a"));
  }

  void onlyTheDistributionOfALargeTensorIsKept() {
    open(writeSafetensors("m.safetensors",
                          {{"large", floats(std::vector<float>(100'000, 3))}, {"small", counting({99})}}));
    QTRY_VERIFY(knows<ui::Sparkline>(document(), "large") && knows<ui::Sparkline>(document(), "small"));
    QVERIFY(!knows<Distribution>(document(), "small"));
    std::filesystem::resize_file("m.safetensors", 0);
    Progress progress;
    QCOMPARE(ui::keptDistribution(*document().shown().find("large")->tensor, progress).quantile(0.5), 3);
  }

  void settingsAreReadBackInTheOrderOfWriting() {
    for (int i = 1; i <= 5; ++i) ui::setSetting("count", i);
    ui::changeSettings([](QSettings& settings) { settings.setValue("count", settings.value("count").toInt() * 2); });
    QCOMPARE(ui::setting("count").toInt(), 10);
    ui::removeSetting("count");
    QCOMPARE(ui::setting("count", 7).toInt(), 7);
  }

  void aSharedResultIsNotFreedOnTheUiThread() {
    static std::atomic<QThread*> freedOn = nullptr;
    std::shared_ptr<int> kept;
    ui::Job job;
    const auto noteThread = [](const int* value) {
      delete value;
      freedOn = QThread::currentThread();
    };
    job.start(
        {}, [=](Progress&) { return std::shared_ptr<int>(new int(7), noteThread); },
        [&](std::shared_ptr<int> result) { kept = std::move(result); });
    settle();
    QCOMPARE(*kept, 7);
    QCOMPARE(kept.use_count(), 1);
    kept.reset();
    QTRY_VERIFY(freedOn != nullptr);
    QVERIFY(freedOn != QThread::currentThread());
  }
};

WEIGHBRIDGE_TEST(BackgroundTest)

}  // namespace weighbridge::test

#include "background_test.moc"
