#include "ui/tree/cell_tree_model.h"

#include <QRegularExpression>

#include "ui/widgets/text.h"

namespace weighbridge::ui {

QString numbersIn(std::string_view name) {
  static const QRegularExpression kNumberedPart("[0-9]$");
  return displayText(name).split('.').filter(kNumberedPart).join(" · ");
}

CellTreeModel::CellTreeModel(QList<ColumnTitle> columns, QObject* parent)
    : QAbstractItemModel(parent), columns_(std::move(columns)) {}

void CellTreeModel::resetTo(std::shared_ptr<const TensorTree> tree, const std::function<void()>& alongside) {
  beginResetModel();
  tree_ = std::move(tree);
  alongside();
  endResetModel();
}

QModelIndex CellTreeModel::indexOfNode(int node) const {
  return node < 0 ? QModelIndex() : createIndex(tree_->nodes()[node].row, 0, node);
}

QModelIndex CellTreeModel::index(int row, int column, const QModelIndex& parent) const {
  if (row < 0 || row >= CellTreeModel::rowCount(parent) || column < 0 || column >= columns_.size()) return {};
  return createIndex(row, column, parent.isValid() ? nodeAt(parent).children[row] : 0);
}

QModelIndex CellTreeModel::parent(const QModelIndex& child) const {
  return indexOfNode(child.isValid() ? nodeAt(child).parent : -1);
}

int CellTreeModel::rowCount(const QModelIndex& parent) const {
  if (!parent.isValid()) return tree_ ? 1 : 0;
  return parent.column() == 0 ? static_cast<int>(nodeAt(parent).children.size()) : 0;
}

QVariant CellTreeModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid() || !isCellRole(role)) return {};
  return cell(static_cast<int>(index.internalId()), index.column()).data(role);
}

QVariant CellTreeModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
  return columns_.value(section).data(role);
}

Qt::ItemFlags CellTreeModel::flags(const QModelIndex& index) const {
  if (!index.isValid()) return {};
  Qt::ItemFlags flags = Qt::ItemIsEnabled | Qt::ItemIsSelectable;
  return flags.setFlag(Qt::ItemNeverHasChildren, tree_->isTensor(static_cast<int>(index.internalId())));
}

}  // namespace weighbridge::ui
