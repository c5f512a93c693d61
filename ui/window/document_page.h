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

  ConvertView* convertView() const { return convert_; }
  SelectionHistory& history() const { return *history_; }
  /// The commands of the Inspect menu.
  void stepToFinding(int direction);
  /// In the selected tensor, or else in the next one that has any.
  void goToNextNonFinite();
  void askForIndex();
  QList<QAction*> treeCommands() const;

  /// For an orderly close. Steps from a crash that are still on offer stay for the next time.
  void forgetUnsavedSteps();

 signals:
  void closeRequested();
  /// Why a command had nothing to do.
  void remarked(const QString& text);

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
