#pragma once

#include "ui/compare/pair_rows.h"

namespace weighbridge::ui {

using PairRowsPtr = std::shared_ptr<const PairRows>;

class RankedPairModel : public CellTableModel {
  Q_OBJECT
 public:
  explicit RankedPairModel(QObject* parent) : CellTableModel(PairRows::titles(), parent) {}
  void setRows(PairRowsPtr pairs);

 private:
  int rows() const override { return pairs_ ? pairs_->count() : 0; }
  Cell cell(int row, int column) const override { return pairs_->cellOfRow(row, column); }

  PairRowsPtr pairs_;
};

/// An index's internal id is its node.
class PairTreeModel : public QAbstractItemModel {
  Q_OBJECT
 public:
  using QAbstractItemModel::QAbstractItemModel;

  /// Null, or rows that have a tree.
  void setRows(PairRowsPtr pairs);
  const TreeNode& nodeAt(const QModelIndex& index) const { return pairs_->tree()->nodes()[index.internalId()]; }
  QModelIndex indexOfNode(int node) const;

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& /*parent*/ = {}) const override { return PairRows::WhatHappened + 1; }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  PairRowsPtr pairs_;
};

}  // namespace weighbridge::ui
