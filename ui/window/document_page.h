#pragma once

#include <QFileSystemWatcher>
#include <QStackedWidget>

#include "ui/document/selection_actions.h"
#include "ui/widgets/card.h"
#include "ui/window/selection_history.h"

namespace weighbridge::ui {

class ConvertView;
class InspectView;
class MessagePage;

/// What one tab shows: Inspect or Convert, or else why the checkpoint is not open.
class DocumentPage : public QWidget {
  Q_OBJECT
 public:
  DocumentPage(Workspace& workspace, Document& document, SelectionActions& actions);

  InspectView* inspectView() const { return inspect_; }
  ConvertView* convertView() const { return convert_; }
  SelectionHistory& history() const { return *history_; }
  /// For an orderly close. Steps from a crash that are still on offer stay for the next time.
  void forgetUnsavedSteps();

 signals:
  void closeRequested();

 private:
  void showState();
  void offerUnsavedSteps();
  void watchFiles();

  Workspace& workspace_;
  Document& document_;
  SelectionHistory* history_;
  Banner* recovery_;
  Banner* changedOnDisk_;
  QStackedWidget* views_;
  MessagePage* opening_;
  MessagePage* failed_;
  InspectView* inspect_;
  ConvertView* convert_;
  QFileSystemWatcher watcher_;
};

}  // namespace weighbridge::ui
