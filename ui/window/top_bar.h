#pragma once

#include <QFrame>
#include <QTabBar>
#include <QUndoGroup>

#include "ui/document/workspace.h"
#include "ui/widgets/controls.h"

namespace weighbridge::ui {

/// The row under the menus: a tab for each document, the three modes, and undo.
class TopBar : public QFrame {
  Q_OBJECT
 public:
  TopBar(Workspace& workspace, QUndoGroup& undo, const QList<QAction*>& openActions);

 signals:
  void closeRequested(Document* document);

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { showTabs(); }
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QHBoxLayout* makeModeButtons();
  void addTab();
  void showTabs();
  void showTitles(int widest);
  void showTabMenu(const QPoint& position);
  void shareWidth();

  Workspace& workspace_;
  QTabBar* tabs_;
};

}  // namespace weighbridge::ui
