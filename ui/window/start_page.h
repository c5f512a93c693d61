#pragma once

#include "ui/widgets/card.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// What the window shows while nothing is open.
class StartPage : public QWidget {
  Q_OBJECT
 public:
  StartPage();

  void showRecentFiles();

 signals:
  void fileRequested();
  void folderRequested();
  void exampleRequested();
  void pathChosen(const QString& path);

 protected:
  void showEvent(QShowEvent* /*event*/) override { showRecentFiles(); }

 private:
  QStringList paths_;
  Card* recentCard_;
  CellListModel* recent_;
};

}  // namespace weighbridge::ui
