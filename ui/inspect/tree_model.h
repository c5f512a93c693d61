#pragma once

#include <QAbstractItemModel>

#include "ui/inspect/tensor_tree.h"
#include "ui/widgets/cell_delegate.h"

namespace weighbridge::ui {

/// Shows a TensorTree. An index's internal id is its node.
class TreeModel : public QAbstractItemModel {
  Q_OBJECT
 public:
  using QAbstractItemModel::QAbstractItemModel;

  /// Null before the first tree.
  const std::shared_ptr<const TensorTree>& tree() const { return tree_; }
  void setTree(std::shared_ptr<const TensorTree> tree, TreeValues values);
  /// The view repaints itself: signalling each group's rows would cost more than painting the visible ones.
  void setValues(TreeValues values) { values_ = std::move(values); }

  const TreeNode& nodeAt(const QModelIndex& index) const { return tree_->nodes()[index.internalId()]; }
  /// Invalid if the selection is not in the tree.
  QModelIndex indexOf(const Selection& selection) const;

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  bool hasChildren(const QModelIndex& parent = {}) const override { return rowCount(parent) > 0; }
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

 signals:
  void renamed(const Selection& selection, const std::string& name);

 private:
  QModelIndex indexOfNode(int node) const;
  Cell cell(int node, TreeColumn column) const;
  Cell nameCell(const TreeNode& node, Severity severity) const;
  Cell valueCell(const TreeNode& node, TreeColumn column) const;
  Cell shapeCell(const TreeNode& node) const;

  std::shared_ptr<const TensorTree> tree_;
  TreeValues values_;
};

}  // namespace weighbridge::ui
