#pragma once

#include "ui/document/selection_actions.h"
#include "ui/inspect/summary_scope.h"
#include "ui/inspect/tree_expansion.h"
#include "ui/inspect/tree_model.h"
#include "ui/inspect/value_scan.h"
#include "ui/widgets/card.h"
#include "ui/widgets/tree_view.h"

namespace weighbridge::ui {

/// The filter and the tensor tree, kept in step with the document's checkpoint and selection. Its `actions` are its
/// commands, for the menu bar.
class TreePanel : public Card {
  Q_OBJECT
 public:
  TreePanel(Document& document, ValueScan& scan, SelectionActions& actions);

  /// What the current row stands for, if it is a folded one. The document's selection is then the whole checkpoint.
  const std::optional<SummaryScope>& foldedScope() const { return foldedScope_; }

 signals:
  void foldedScopeChanged();

 protected:
  void showEvent(QShowEvent* /*event*/) override { showSelection(); }

 private:
  /// A tree with all that showing it takes. Made off the UI thread.
  struct BuiltTree;

  void setUpView();
  QPushButton* makeViewButton();
  void addCommands(const QMenu& viewMenu);
  void selectRow(const QModelIndex& index);
  void saveAsCsv();
  TreeOptions options() const;
  void showCheckpoint();
  void rebuild();
  void showTree(BuiltTree built);
  /// Waits for a filter that was typed just now.
  void goToFirstMatch();
  QString whyEmpty(const TensorTree& tree) const;
  void recount();
  void showSelection();
  void startRenaming();

  Document& document_;
  ValueScan& scan_;
  QLineEdit* filter_;
  QPushButton* fold_;
  QAction* flat_ = nullptr;
  TreeModel* model_;
  TreeView* view_;
  TreeExpansion* expansion_;
  Label* noMatch_;
  std::optional<SummaryScope> foldedScope_;
  bool isSyncing_ = false;
  bool recountIsDue_ = false;
  bool firstMatchIsDue_ = false;
  Job sizing_;
  Job building_;
  Job counting_;
};

}  // namespace weighbridge::ui
