#pragma once

#include <QDialog>
#include <QMenuBar>
#include <QPointer>

#include "ui/widgets/controls.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// Finds a command of the menus by typing, and shows its shortcut. Deletes itself when closed.
class CommandList : public QDialog {
  Q_OBJECT
 public:
  CommandList(const QMenuBar& menus, QWidget* parent);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void collect(const QList<QAction*>& actions, const QString& path);
  void refill();
  void runCurrent();

  /// A menu that refills itself deletes its actions.
  QList<std::pair<QString, QPointer<QAction>>> commands_;
  QList<QPointer<QAction>> listed_;
  QLineEdit* filter_;
  CellListModel* model_;
  TableView* table_;
};

}  // namespace weighbridge::ui
