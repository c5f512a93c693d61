#pragma once

#include <QAction>
#include <QMenu>

#include "ui/document/workspace.h"

namespace weighbridge::ui {

/// The edits that start from the current document's selection, for the Edit menu and for context menus.
class SelectionActions : public QObject {
  Q_OBJECT
 public:
  SelectionActions(Workspace& workspace, QWidget* window);

  void addTo(QMenu* menu) const;
  /// Adds the step that gives the selection this name. A group's new name has no closing dot, and may be empty.
  static void rename(Document& document, const Selection& selection, const std::string& name);

 signals:
  /// The view that is showing answers with an editor in place.
  void renameRequested();

 private:
  QAction* add(const QString& text, const char* name, const QKeySequence& shortcut, const std::function<void()>& run);
  /// Each kind of step, for the selection in every layer and for the selection alone.
  void fillStepMenu(QMenu* menu) const;
  void addStepsMatching(const std::string& pattern, QMenu* menu) const;
  void updateEnabled();
  void addMatchStep(const char* op);
  void chooseTie();

  Workspace& workspace_;
  QWidget* window_;
  QAction* copyName_;
  QAction* rename_;
  QAction* tie_;
  QAction* untie_;
  QAction* keep_;
  QAction* drop_;
};

}  // namespace weighbridge::ui
