#pragma once

#include "ui/tree/tensor_tree.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// What tells one repeat of a kind from the others: "3" for a layer, "3 · 17" for an expert in it.
QString numbersIn(std::string_view name);

/// A TensorTree as a model that only has to say what each cell shows. An index's internal id is its node.
class CellTreeModel : public QAbstractItemModel {
  Q_OBJECT
 public:
  CellTreeModel(QList<ColumnTitle> columns, QObject* parent);

  /// Null while the model is empty.
  const std::shared_ptr<const TensorTree>& tree() const { return tree_; }
  const TreeNode& nodeAt(const QModelIndex& index) const { return tree_->nodes()[index.internalId()]; }
  /// Invalid for -1.
  QModelIndex indexOfNode(int node) const;

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& /*parent*/ = {}) const override { return static_cast<int>(columns_.size()); }
  bool hasChildren(const QModelIndex& parent = {}) const override { return rowCount(parent) > 0; }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  /// A view asks this twice for every row that it lays out.
  Qt::ItemFlags flags(const QModelIndex& index) const override;

 protected:
  /// `alongside` runs in the middle of the reset, to change what else the cells depend on.
  void resetTo(std::shared_ptr<const TensorTree> tree, const std::function<void()>& alongside);
  virtual Cell cell(int node, int column) const = 0;

 private:
  QList<ColumnTitle> columns_;
  std::shared_ptr<const TensorTree> tree_;
};

}  // namespace weighbridge::ui
