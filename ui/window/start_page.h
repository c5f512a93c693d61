#pragma once

#include "ui/jobs/job.h"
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
  void showEvent(QShowEvent* event) override;

 private:
  /// A card of checkpoints that open with a click.
  struct PathList {
    Card* card;
    CellListModel* model;
    QStringList paths;

    void fill(QStringList rowPaths, QList<QList<Cell>> rows);
  };

  void setUp(PathList& list, const QString& title, const char* name);

  PathList recent_{};
  PathList cached_{};
  Job listing_;
};

}  // namespace weighbridge::ui
