#include "ui/inspect/tree_model.h"

#include "core/base/text.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

void TreeModel::setTree(std::shared_ptr<const TensorTree> tree, TreeValues values) {
  beginResetModel();
  JobCenter::instance().discard(std::exchange(tree_, std::move(tree)));
  values_ = std::move(values);
  endResetModel();
}

QModelIndex TreeModel::indexOfNode(int node) const {
  return node < 0 ? QModelIndex() : createIndex(tree_->nodes()[node].row, 0, node);
}

QModelIndex TreeModel::indexOf(const Selection& selection) const {
  return indexOfNode(tree_ ? tree_->find(selection) : -1);
}

QModelIndex TreeModel::index(int row, int column, const QModelIndex& parent) const {
  if (row < 0 || row >= rowCount(parent) || column < 0 || column >= kTreeColumnCount) return {};
  return createIndex(row, column, parent.isValid() ? nodeAt(parent).children[row] : 0);
}

QModelIndex TreeModel::parent(const QModelIndex& child) const {
  return indexOfNode(child.isValid() ? nodeAt(child).parent : -1);
}

int TreeModel::rowCount(const QModelIndex& parent) const {
  if (!parent.isValid()) return tree_ ? 1 : 0;
  return parent.column() == 0 ? static_cast<int>(nodeAt(parent).children.size()) : 0;
}

int TreeModel::columnCount(const QModelIndex& /*parent*/) const {
  return kTreeColumnCount;
}

QVariant TreeModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::EditRole) {
    const Selection selection = TensorTree::selectionOf(nodeAt(index));
    return QString::fromStdString(selection.name.substr(0, selection.name.size() - selection.isGroup));
  }
  if (!isCellRole(role)) return {};
  return cell(static_cast<int>(index.internalId()), static_cast<TreeColumn>(index.column())).data(role);
}

QVariant TreeModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
  const QList<ColumnTitle> titles{{tr("Name")},
                                  {tr("Shape")},
                                  {tr("Type")},
                                  {tr("Params"), Qt::AlignRight},
                                  {tr("Size"), Qt::AlignRight},
                                  {tr("Zeros"), Qt::AlignRight},
                                  {tr("Min"), Qt::AlignRight},
                                  {tr("Max"), Qt::AlignRight},
                                  {tr("Mean"), Qt::AlignRight},
                                  {tr("Std"), Qt::AlignRight},
                                  {tr("L2"), Qt::AlignRight},
                                  {tr("Values")}};
  return titles.value(section).data(role);
}

Qt::ItemFlags TreeModel::flags(const QModelIndex& index) const {
  if (!index.isValid()) return {};
  const TreeNode& node = nodeAt(index);
  Qt::ItemFlags flags = Qt::ItemIsEnabled | Qt::ItemIsSelectable;
  flags.setFlag(Qt::ItemIsEditable, index.column() == 0 && node.parent >= 0 && !tree_->isFolded(node));
  return flags.setFlag(Qt::ItemNeverHasChildren, node.entry >= 0);
}

bool TreeModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable)) return false;
  emit renamed(TensorTree::selectionOf(nodeAt(index)), value.toString().toStdString());
  return true;
}

Cell TreeModel::nameCell(const TreeNode& node, Severity severity) const {
  const Checkpoint& checkpoint = tree_->checkpoint();
  Cell name{
      .runs = {{displayText(tree_->labelOf(node)), Tone::Normal, node.parent < 0 ? TextRun::Bold : TextRun::Plain}},
      .tooltip = displayText(node.entry < 0 ? counted(node.totals.tensors, "tensor") : node.path)};
  if (node.isKind) name.marks << TextRun{" ×" + displayText(formatExact(node.totals.tensors)), Tone::Muted};
  if (severity != Severity::Note) name.marks << TextRun{" " + markOf(severity), toneOf(severity)};
  if (node.entry < 0) return name;
  const Entry& entry = checkpoint.entries()[node.entry];
  if (entry.isAlias) {
    name.marks << TextRun{tr(" ⇄ tied"), Tone::Accent};
    name.tooltip += tr("\nTied to %1").arg(displayText(checkpoint.stored(entry).name));
  }
  if (!entry.tensor->problem().empty())
    name.tooltip += tr("\nCannot be read: %1").arg(displayText(entry.tensor->problem()));
  return name;
}

Cell TreeModel::shapeCell(const TreeNode& node) const {
  if (node.entry >= 0) {
    const Tensor& tensor = *tree_->checkpoint().entries()[node.entry].tensor;
    return Cell::text(tensor.dtype() == DType::Unknown ? "?" : displayText(formatShape(tensor.shape())), Tone::Muted);
  }
  if (node.isKind) {
    const auto shapeOf = [this](int child) { return tree_->entryOf(tree_->nodes()[child]).tensor->shape(); };
    return node.hasOneShape ? Cell::text(displayText(formatShape(shapeOf(node.children.front()))), Tone::Muted)
                            : Cell::text(tr("mixed"), Tone::Muted);
  }
  const auto isNumbered = [this](int child) {
    const std::string_view label = tree_->labelOf(tree_->nodes()[child]);
    return label.find_first_not_of("0123456789") == label.find('.') && !label.empty();
  };
  if (node.parent < 0 || !isNumbered(node.children.front()) || !isNumbered(node.children.back())) return {};
  return Cell::text(
      displayText(counted(std::ssize(node.children), node.path.ends_with("experts.") ? "expert" : "layer")),
      Tone::Muted);
}

Cell TreeModel::cell(int node, TreeColumn column) const {
  const TreeNode& at = tree_->nodes()[node];
  switch (column) {
    case TreeColumn::Name:
      return nameCell(at, values_.severities[node]);
    case TreeColumn::Shape:
      return shapeCell(at);
    case TreeColumn::Type:
      return Cell::text(at.dtype                ? displayText(nameOf(*at.dtype))
                        : at.totals.tensors > 0 ? tr("mixed")
                                                : "",
                        Tone::Muted);
    case TreeColumn::Params:
    case TreeColumn::Size: {
      if (at.totals.aliases == at.totals.tensors) return {};
      const bool isSize = column == TreeColumn::Size;
      const auto amount = isSize ? &Totals::bytes : &Totals::parameters;
      return Cell::number(
          displayText(isSize ? formatBytes(at.totals.bytes) : formatCount(at.totals.parameters)),
          displayText(counted(at.totals.parameters, "parameter") + ", " + counted(at.totals.bytes, "byte")),
          static_cast<double>(at.totals.*amount) / static_cast<double>(tree_->nodes()[0].totals.*amount));
    }
    case TreeColumn::Values:
      return {};
    default:
      return valueCell(at, column);
  }
}

Cell TreeModel::valueCell(const TreeNode& node, TreeColumn column) const {
  const auto [moments, isComplete] = tree_->valuesOf(node, values_);
  if (!isComplete) return Cell::number("…", tr("Not read yet"), 0, Tone::Muted);
  const long double figure = figureOf(moments, column);
  if (std::isnan(figure)) return {};
  if (column != TreeColumn::Zeros) return Cell::number(valueText(static_cast<double>(figure)), exactValueText(figure));
  return Cell::number(
      displayText(formatShare(moments.sparsity())),
      tr("%1 of %2").arg(displayText(formatExact(moments.zeros)), displayText(formatExact(moments.count))));
}

}  // namespace weighbridge::ui
