#pragma once

#include <QTreeView>
#include <set>

#include "ui/tree/cell_tree_model.h"

namespace weighbridge::ui {

/// The groups to open before the user has had a say: a tree down to its layers, and a filter's matches as far as is
/// quick. Worked out off the UI thread.
std::vector<int> groupsToOpen(const TensorTree& tree);

/// Remembers which groups are open, across the trees that a view shows. A filtered tree changes nothing about that.
class TreeExpansion : public QObject {
  Q_OBJECT
 public:
  TreeExpansion(QTreeView* view, const CellTreeModel* model);

  /// For a model that has just been given a tree. `atFirst` counts unless something is remembered for this layout.
  void restore(const std::vector<int>& atFirst);

 private:
  bool isFiltered() const { return !model_->tree()->options().filter.empty(); }

  QTreeView* view_;
  const CellTreeModel* model_;
  /// Whether the paths are of a flat and of a folded tree.
  std::pair<bool, bool> layout_;
  std::set<std::string> openPaths_;
};

}  // namespace weighbridge::ui
