#pragma once

#include "ui/compare/pair_rows.h"
#include "ui/tree/cell_tree_model.h"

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

class PairTreeModel : public CellTreeModel {
  Q_OBJECT
 public:
  explicit PairTreeModel(QObject* parent) : CellTreeModel(PairRows::titles(), parent) {}
  /// Null, or rows that have a tree.
  void setRows(PairRowsPtr pairs);

 private:
  Cell cell(int node, int column) const override { return pairs_->cellOfNode(node, column); }

  PairRowsPtr pairs_;
};

}  // namespace weighbridge::ui
