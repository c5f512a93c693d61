#pragma once

#include <QProgressBar>
#include <QStatusBar>
#include <QTimer>

#include "ui/document/workspace.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"

namespace weighbridge::ui {

/// The current checkpoint's totals on the left; the job that is running, and its Stop, on the right.
class StatusBar : public QStatusBar {
  Q_OBJECT
 public:
  explicit StatusBar(Workspace& workspace);

 private:
  void showTotals();
  void showJob();

  Workspace& workspace_;
  Label* totals_;
  Label* jobText_;
  QProgressBar* progress_;
  QWidget* jobArea_;
  QTimer ticker_;
};

}  // namespace weighbridge::ui
