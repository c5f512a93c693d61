#pragma once

#include <QDialog>
#include <QMenuBar>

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

  QList<std::pair<QString, QAction*>> commands_;
  QList<QAction*> listed_;
  QLineEdit* filter_;
  CellListModel* model_;
  TableView* table_;
};

}  // namespace weighbridge::ui
