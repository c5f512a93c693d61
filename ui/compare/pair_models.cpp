#include "ui/compare/pair_models.h"

namespace weighbridge::ui {

void RankedPairModel::setRows(PairRowsPtr pairs) {
  beginResetModel();
  pairs_ = std::move(pairs);
  endResetModel();
}

void PairTreeModel::setRows(PairRowsPtr pairs) {
  beginResetModel();
  pairs_ = std::move(pairs);
  endResetModel();
}

QModelIndex PairTreeModel::indexOfNode(int node) const {
  return node < 0 ? QModelIndex() : createIndex(pairs_->tree()->nodes()[node].row, 0, node);
}

QModelIndex PairTreeModel::index(int row, int column, const QModelIndex& parent) const {
  return hasIndex(row, column, parent) ? createIndex(row, column, parent.isValid() ? nodeAt(parent).children[row] : 0)
                                       : QModelIndex();
}

QModelIndex PairTreeModel::parent(const QModelIndex& child) const {
  return indexOfNode(child.isValid() ? nodeAt(child).parent : -1);
}

int PairTreeModel::rowCount(const QModelIndex& parent) const {
  if (!pairs_ || parent.column() > 0) return 0;
  return parent.isValid() ? static_cast<int>(nodeAt(parent).children.size()) : 1;
}

QVariant PairTreeModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid() || !isCellRole(role)) return {};
  return pairs_->cellOfNode(static_cast<int>(index.internalId()), index.column()).data(role);
}

QVariant PairTreeModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
  return PairRows::titles().value(section).data(role);
}

}  // namespace weighbridge::ui
