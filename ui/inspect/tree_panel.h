#pragma once

#include <QTreeView>
#include <set>

#include "ui/document/selection_actions.h"
#include "ui/inspect/tree_model.h"
#include "ui/inspect/value_scan.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The filter and the tensor tree, kept in step with the document's checkpoint and selection.
class TreePanel : public Card {
  Q_OBJECT
 public:
  TreePanel(Document& document, ValueScan& scan, SelectionActions& actions);

 private:
  void setUpView();
  void rebuild();
  void recount();
  void restoreExpansion();
  void showSelection();
  void startRenaming();

  Document& document_;
  QLineEdit* filter_;
  TreeModel* model_;
  QTreeView* view_;
  Label* noMatch_;
  /// Group prefixes, so that they outlive a rebuild. Empty until the first tree has been laid out.
  std::set<std::string, std::less<>> expanded_;
  bool isFiltered_ = false;
  bool isSyncing_ = false;
  bool recountIsDue_ = false;
  Job building_;
  Job counting_;
};

}  // namespace weighbridge::ui
