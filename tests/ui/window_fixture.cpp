#include "tests/ui/window_fixture.h"

#include <QTimer>
#include <QTreeView>

#include "ui/widgets/card.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/text.h"

namespace weighbridge::test {
namespace {

QModelIndexList showingRows(const QAbstractItemView& view, const QModelIndex& parent = {}) {
  const auto* tree = qobject_cast<const QTreeView*>(&view);
  QModelIndexList rows;
  for (int row = 0; row < view.model()->rowCount(parent); ++row) {
    rows << view.model()->index(row, 0, parent);
    if (tree && tree->isExpanded(rows.back())) rows += showingRows(view, QModelIndex(rows.back()));
  }
  return rows;
}

QWidget* keyboardTarget(QWidget* fallback) {
  return QApplication::focusWidget() ? QApplication::focusWidget() : fallback;
}

}  // namespace

void WindowTest::setUp() {
  ui::changeSettings(&QSettings::clear);
  ui::Theme::instance().restore();
  window = std::make_unique<ui::MainWindow>();
  window->showNormal();
  window->resize(1440, 880);
  QVERIFY(QTest::qWaitForWindowActive(window.get()));
}

void WindowTest::tearDown() {
  window.reset();
  settle();
}

void WindowTest::settle() {
  for (int quietRounds = 0; quietRounds < 3;) {
    QTest::qWait(1);
    quietRounds = ui::JobCenter::instance().running().empty() ? quietRounds + 1 : 0;
  }
  // Without a window manager nothing hands the keyboard back after a dialog.
  for (QWidget* top : QApplication::topLevelWidgets()) {
    if (QApplication::activeModalWidget() || !qobject_cast<ui::MainWindow*>(top) || top->isActiveWindow()) continue;
    top->activateWindow();
    QTest::qWait(1);
  }
}

void WindowTest::open(const Path& path) {
  window->openAll({ui::fromPath(path)});
  settle();
}

QString WindowTest::textOf(const char* name) const {
  const QWidget* widget = visible(name);
  if (const auto* banner = qobject_cast<const ui::Banner*>(widget)) return banner->message();
  return widget ? widget->property("text").toString() : "(absent)";
}

QStringList WindowTest::columnOf(const char* view, int column) const {
  QStringList texts;
  if (const auto* found = visible<QAbstractItemView>(view)) {
    for (const QModelIndex& row : showingRows(*found)) texts << row.siblingAtColumn(column).data().toString();
  }
  return texts;
}

void WindowTest::click(const char* name) {
  QWidget* widget = visible(name);
  QVERIFY2(widget && widget->isEnabled(), name);
  // A check box answers only on its indicator and its text.
  QTest::mouseClick(widget, Qt::LeftButton, {}, QPoint(std::min(8, widget->width() / 2), widget->height() / 2));
  settle();
}

void WindowTest::clickRow(const char* view, const QString& text) {
  const qsizetype position = columnOf(view).indexOf(text);
  QVERIFY2(position >= 0, qPrintable(text + " is not among " + columnOf(view).join(", ")));
  auto* found = visible<QAbstractItemView>(view);
  const QModelIndex row = showingRows(*found)[position];
  found->scrollTo(row);
  QTest::mouseClick(found->viewport(), Qt::LeftButton, {}, found->visualRect(row).center());
  settle();
}

void WindowTest::chooseFromMenu(const char* button, const char* action) {
  auto* found = visible<QPushButton>(button);
  QVERIFY2(found, button);
  QMenu* menu = found->menu();
  QTimer::singleShot(0, menu, [menu, action] {
    auto* wanted = menu->findChild<QAction*>(action);
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(wanted).center());
    menu->close();
    QVERIFY2(wanted, action);
  });
  click(button);
}

void WindowTest::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
  QTest::keyClick(keyboardTarget(window.get()), key, modifiers);
  settle();
}

void WindowTest::type(const QString& text) {
  QTest::keyClicks(keyboardTarget(window.get()), text);
  if (QWidget* completions = QApplication::activePopupWidget()) completions->close();
  settle();
}

void WindowTest::fill(const char* name, const QString& text) {
  click(name);
  press(Qt::Key_A, Qt::ControlModifier);
  text.isEmpty() ? press(Qt::Key_Backspace) : type(text);
}

void WindowTest::whenAsked(const std::function<void(QWidget*)>& answer) {
  QTimer::singleShot(1, [answer] {
    QWidget* dialog = QApplication::activeModalWidget();
    dialog ? answer(dialog) : whenAsked(answer);
  });
}

}  // namespace weighbridge::test
