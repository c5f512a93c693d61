#pragma once

#include <QStackedWidget>

#include "ui/document/selection_actions.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class SummaryPage;
class TensorPage;
class TreePanel;
class ValueScan;

/// Inspect mode for one document: the tree, and the page for what is selected in it. Its widgets are made only
/// once they are wanted, so that a comparison or a scan does not wait for them.
class InspectView : public QWidget {
  Q_OBJECT
 public:
  InspectView(Workspace& workspace, Document& document, SelectionActions& actions);

  // The commands of the Inspect menu, for a view that is showing.
  void stepToFinding(int direction);
  /// In the selected tensor, or else in the next one that has any.
  void goToNextNonFinite();
  void askForIndex();
  QList<QAction*> treeCommands() const;

 signals:
  /// Why a command had nothing to do.
  void remarked(const QString& text);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void makePanes();
  TensorPage* tensorPage();
  /// The next (+1) or previous (−1) finding about a tensor, among those with this code if one is given. Null if none.
  const Finding* advanceToFinding(int direction, std::string_view code = {});
  void reveal(const std::string& name, const std::optional<Shape>& index);
  void showSelection();
  void updateBanners();

  Workspace& workspace_;
  Document& document_;
  SelectionActions& actions_;
  ValueScan* scan_;
  TreePanel* tree_ = nullptr;
  Banner* edits_ = nullptr;
  Banner* scanState_ = nullptr;
  QStackedWidget* pages_ = nullptr;
  SummaryPage* summary_ = nullptr;
  TensorPage* tensor_ = nullptr;
  /// Where `advanceToFinding` last stopped, or -1.
  int64_t visitedFinding_ = -1;
};

}  // namespace weighbridge::ui
