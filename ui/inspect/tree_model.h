#pragma once

#include "ui/tree/cell_tree_model.h"

namespace weighbridge::ui {

/// Inspect's tree, with the columns of TreeColumn. Editing a name asks for a rename.
class TreeModel : public CellTreeModel {
  Q_OBJECT
 public:
  explicit TreeModel(QObject* parent);

  void setTree(std::shared_ptr<const TensorTree> tree, TreeValues values);
  /// The view repaints itself: signalling each group's rows would cost more than painting the visible ones.
  void setValues(TreeValues values) { values_ = std::move(values); }
  /// Invalid if the selection is not in the tree.
  QModelIndex indexOf(const Selection& selection) const { return indexOfNode(tree() ? tree()->find(selection) : -1); }

  QVariant data(const QModelIndex& index, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

 signals:
  void renamed(const Selection& selection, const std::string& name);

 private:
  Cell cell(int node, int column) const override;
  Cell nameCell(const TreeNode& node, Severity severity) const;
  Cell shapeCell(const TreeNode& node) const;
  Cell amountCell(const TreeNode& node, TreeColumn column) const;
  Cell valueCell(const TreeNode& node, TreeColumn column) const;

  TreeValues values_;
};

}  // namespace weighbridge::ui
