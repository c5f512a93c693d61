#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QTabBar>

#include "tests/ui/window_fixture.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

namespace weighbridge::test {

class TabsTest : public WindowTest {
  Q_OBJECT

  void drop(const QStringList& names) {
    QMimeData data;
    QList<QUrl> urls;
    for (const QString& name : names) urls << QUrl::fromLocalFile(QDir().absoluteFilePath(name));
    data.setUrls(urls);
    QDragEnterEvent enter({50, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({50, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &enter);
    QApplication::sendEvent(window.get(), &release);
    settle();
  }

  static void answerWith(QMessageBox::StandardButton button) {
    whenAsked(
        [button](QWidget* box) { QTest::mouseClick(qobject_cast<QMessageBox*>(box)->button(button), Qt::LeftButton); });
  }

 private slots:
  void theExampleOpensAsTwoTabs() {
    click("startExample");
    QCOMPARE(visible<QTabBar>("documentTabs")->count(), 2);
    QCOMPARE(window->windowTitle(), "fine-tuned — Weighbridge");
    QVERIFY(document().source().find("lm_head.weight")->isAlias);
    press(Qt::Key_Tab, Qt::ControlModifier);
    QCOMPARE(window->windowTitle(), "base — Weighbridge");
  }

  void droppingTwoFilesComparesThem() {
    writeSafetensors("a.safetensors", {{"w", floats({3, 4})}});
    writeSafetensors("b.safetensors", {{"w", floats({3, 4.5})}});
    drop({"a.safetensors", "b.safetensors"});
    QCOMPARE(columnOf("pairTable", 1), QStringList{"10.0%"});
  }

  void aClosedFileIsOfferedAgain() {
    open(writeSafetensors("a&b.safetensors", {{"w", floats({1})}}));
    press(Qt::Key_W, Qt::ControlModifier);
    QCOMPARE(window->windowTitle(), "Weighbridge");
    clickRow("recentFiles", "a&b.safetensors   " + QDir::currentPath());
    QCOMPARE(textOf("totals"), "1 tensor · 1 parameter · 4 B");
  }

  void aFileThatDoesNotOpenSaysWhyInPlace() {
    open(writeFile("m.safetensors", "version https://git-lfs.github.com/spec/v1\n"));
    VERIFY_CONTAINS(textOf("pageMessage").toStdString(), "Git LFS pointer");
    writeSafetensors("m.safetensors", {{"w", floats({1})}});
    click("tryAgain");
    QCOMPARE(namesOf(document().source()), Names{"w"});
  }

  void closingWithUnsavedStepsAsksFirst() {
    open(writeSafetensors("m.safetensors", {{"a", floats({1})}, {"b", floats({2})}}));
    clickRow("tensorTree", "b");
    press(Qt::Key_Delete);
    answerWith(QMessageBox::Cancel);
    QVERIFY(!window->close());
    settle();
    QCOMPARE(window->windowTitle(), "m.safetensors • — Weighbridge");
    answerWith(QMessageBox::Discard);
    press(Qt::Key_W, Qt::ControlModifier);
    QVERIFY(window->workspace().documents().isEmpty());
  }

  void unsavedStepsAreOfferedAgainAfterACrashOnly() {
    open(writeSafetensors("m.safetensors", {{"a", floats({1})}, {"b", floats({2})}}));
    clickRow("tensorTree", "b");
    press(Qt::Key_Delete);
    window = std::make_unique<ui::MainWindow>();
    window->show();
    open("m.safetensors");
    click("bannerAction");
    QCOMPARE(namesOf(document().result()), Names{"a"});
    answerWith(QMessageBox::Discard);
    press(Qt::Key_W, Qt::ControlModifier);
    open("m.safetensors");
    QCOMPARE(textOf("recoveryBanner"), "(absent)");
  }

  void aFileSavedAgainIsOfferedForReloadingWithTheStepsKept() {
    open(writeSafetensors("m.safetensors", {{"a", floats({1})}, {"b", floats({2})}}));
    clickRow("tensorTree", "b");
    press(Qt::Key_Delete);
    writeSafetensors("m.safetensors", {{"a", floats({5, 6})}, {"b", floats({2})}});
    QTRY_VERIFY(visible("changedBanner"));
    press(Qt::Key_F5);
    QVERIFY(!visible("changedBanner"));
    QCOMPARE(namesOf(document().result()), Names{"a"});
    QCOMPARE(valuesOf(document().result(), "a"), (Values{5, 6}));
  }

  void backAndForwardRetraceTheSelection() {
    open(writeSafetensors("m.safetensors", {{"a", floats({1})}, {"b", floats({2})}}));
    clickRow("tensorTree", "a");
    clickRow("tensorTree", "b");
    press(Qt::Key_Left, Qt::AltModifier);
    QCOMPARE(textOf("tensorTitle"), "a");
    press(Qt::Key_Right, Qt::AltModifier);
    QCOMPARE(textOf("tensorTitle"), "b");
  }

  void aCommandIsFoundByTyping() {
    press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
    type("dark appear");
    press(Qt::Key_Return);
    QCOMPARE(ui::Theme::instance().appearance(), ui::Appearance::Dark);
  }

  void aCachedModelOpensByItsName() {
    qputenv("HF_HUB_CACHE", QDir().absoluteFilePath("hub").toLocal8Bit());
    writeFile("hub/models--lab--tiny/refs/main", "abc");
    writeSafetensors("hub/models--lab--tiny/snapshots/abc/model.safetensors", {{"w", floats({1})}});
    writeFile("hub/models--lab--no-weights/refs/main", "def");
    open("lab/tiny");
    QCOMPARE(window->windowTitle(), "tiny — Weighbridge");
    press(Qt::Key_W, Qt::ControlModifier);
    QCOMPARE(columnOf("cachedModels"), QStringList{"lab/tiny"});
    // The first look finds that the cache has changed.
    for (const Qt::Key last : {Qt::Key_Escape, Qt::Key_Return}) {
      press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
      type("lab/tiny");
      press(last);
    }
    QCOMPARE(window->windowTitle(), "tiny — Weighbridge");
  }

  void tooltipsShowMarkupAsText() {
    VERIFY_CONTAINS(ui::plainTooltip("<img src=x>").toStdString(), "&lt;img src=x&gt;");
  }
};

WEIGHBRIDGE_TEST(TabsTest)

}  // namespace weighbridge::test

#include "window_test.moc"
