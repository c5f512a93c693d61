#include "ui/inspect/tree_expansion.h"

#include <QSignalBlocker>

#include "core/analysis/roles.h"

namespace weighbridge::ui {

std::vector<int> groupsToOpen(const TensorTree& tree) {
  const bool isFiltered = !tree.options().filter.empty();
  const TreeNode& root = tree.nodes().front();
  int64_t rowsLeft = (isFiltered ? 2000 : 60) - std::ssize(root.children);
  int64_t weights = tree.factsOf(root).totals.tensors;
  for (const int child : root.children) {
    if (isOptimizerState(tree.nodes()[child].path)) weights -= tree.factsOf(tree.nodes()[child]).totals.tensors;
  }
  std::vector<int> open{0};
  for (size_t i = 0; i < open.size(); ++i) {
    for (const int child : tree.nodes()[open[i]].children) {
      if (tree.isTensor(child)) continue;
      const TreeNode& node = tree.nodes()[child];
      const NodeFacts facts = tree.factsOf(node);
      if (facts.isKind || (!isFiltered && isOptimizerState(node.path))) continue;
      const int64_t rows = std::ssize(node.children);
      const std::string_view label = tree.labelOf(node);
      const bool isLayer = !label.empty() && std::isdigit(static_cast<unsigned char>(label.front()));
      const bool fits = rows <= rowsLeft && (isFiltered || (!isLayer && (rows > 2 || tree.options().foldsRepeats)));
      const bool holdsMost = !isLayer && facts.totals.tensors * 3 > weights;
      if (!fits && !holdsMost) continue;
      rowsLeft -= rows;
      open.push_back(child);
    }
  }
  return open;
}

TreeExpansion::TreeExpansion(QTreeView* view, const CellTreeModel* model) : QObject(view), view_(view), model_(model) {
  connect(view, &QTreeView::expanded, this, [this](const QModelIndex& index) {
    if (!isFiltered()) openPaths_.emplace(model_->nodeAt(index).path);
  });
  connect(view, &QTreeView::collapsed, this, [this](const QModelIndex& index) {
    if (!isFiltered() && index.parent().isValid()) openPaths_.erase(std::string(model_->nodeAt(index).path));
  });
}

void TreeExpansion::restore(const std::vector<int>& atFirst) {
  const TensorTree& tree = *model_->tree();
  const std::pair layout(tree.options().isFlat, tree.options().foldsRepeats);
  if (std::exchange(layout_, layout) != layout) openPaths_.clear();
  if (isFiltered() || openPaths_.empty()) {
    for (const int node : atFirst) view_->expand(model_->indexOfNode(node));
    return;
  }
  const QSignalBlocker alreadyRemembered(view_);
  for (const std::string& path : openPaths_) view_->expand(model_->indexOfNode(tree.find({path})));
}

}  // namespace weighbridge::ui
