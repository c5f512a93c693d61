#pragma once

#include <QTreeView>
#include <set>

#include "ui/document/selection_actions.h"
#include "ui/inspect/summary_scope.h"
#include "ui/inspect/tree_model.h"
#include "ui/inspect/value_scan.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The filter and the tensor tree, kept in step with the document's checkpoint and selection.
class TreePanel : public Card {
  Q_OBJECT
 public:
  TreePanel(Document& document, ValueScan& scan, SelectionActions& actions);

  /// What the current row stands for, if it is a folded one. The document's selection is then the whole checkpoint.
  const std::optional<SummaryScope>& foldedScope() const { return foldedScope_; }

 signals:
  void foldedScopeChanged();

 private:
  void setUpView();
  QPushButton* makeViewButton();
  void selectRow(const QModelIndex& index);
  void saveAsCsv();
  void rebuild();
  void recount();
  void restoreExpansion();
  void showSelection();
  void startRenaming();

  Document& document_;
  const ValueScan& scan_;
  QLineEdit* filter_;
  QPushButton* fold_;
  QAction* flat_ = nullptr;
  TreeModel* model_;
  QTreeView* view_;
  Label* noMatch_;
  /// Group prefixes, so that they outlive a rebuild. Empty until the first tree has been laid out.
  std::set<std::string, std::less<>> expanded_;
  std::optional<SummaryScope> foldedScope_;
  bool isFiltered_ = false;
  bool isSyncing_ = false;
  bool recountIsDue_ = false;
  Job sizing_;
  Job building_;
  Job counting_;
};

}  // namespace weighbridge::ui
