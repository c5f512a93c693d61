#pragma once

#include <QAbstractItemView>
#include <QApplication>

#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "ui/window/main_window.h"

namespace weighbridge::test {

/// A test with a fresh main window, driven by key and mouse events. Each action waits for the jobs it starts.
class WindowTest : public Test {
  Q_OBJECT
 protected:
  void setUp() override;
  void tearDown() override;

  /// Waits until no job is running and no event is pending.
  static void settle();
  void open(const Path& path);
  ui::Document& document() { return *window->workspace().current(); }

  /// The visible widget of this type and, if given, object name; in the dialog if one is open. Null if there is none.
  template <class Widget = QWidget>
  Widget* visible(const char* name = nullptr) const {
    const QWidget* root = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : window.get();
    for (Widget* widget : root->findChildren<Widget*>(name)) {
      if (widget->isVisible()) return widget;
    }
    return nullptr;
  }
  /// The text of a label, a banner, a button or a line edit; "(absent)" if it is not showing.
  QString textOf(const char* name) const;
  /// Of the rows that are showing, with expanded children in their place.
  QStringList columnOf(const char* view, int column = 0) const;

  void click(const char* name);
  /// The first row whose first cell has this text.
  void clickRow(const char* view, const QString& text);
  /// Opens a button's menu and clicks the action with this object name.
  void chooseFromMenu(const char* button, const char* action);
  /// Both go to the widget that has the keyboard.
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  void type(const QString& text);
  /// Clicks a field and replaces its text.
  void fill(const char* name, const QString& text);
  /// Runs `answer` inside the next dialog that blocks.
  static void whenAsked(const std::function<void(QWidget* dialog)>& answer);

  std::unique_ptr<ui::MainWindow> window;
};

}  // namespace weighbridge::test
