#include "ui/inspect/tree_model.h"

#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

TreeModel::TreeModel(QObject* parent)
    : CellTreeModel({{tr("Name")},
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
                     {tr("Values")}},
                    parent) {}

void TreeModel::setTree(std::shared_ptr<const TensorTree> tree, TreeValues values) {
  resetTo(std::move(tree), [&] { values_ = std::move(values); });
}

QVariant TreeModel::data(const QModelIndex& index, int role) const {
  if (role != Qt::EditRole || !index.isValid()) return CellTreeModel::data(index, role);
  const Selection selection = TensorTree::selectionOf(nodeAt(index));
  return QString::fromStdString(selection.name.substr(0, selection.name.size() - selection.isGroup));
}

Qt::ItemFlags TreeModel::flags(const QModelIndex& index) const {
  Qt::ItemFlags flags = CellTreeModel::flags(index);
  if (index.column() != 0) return flags;
  const bool isTensor = flags.testFlag(Qt::ItemNeverHasChildren);
  return flags.setFlag(Qt::ItemIsEditable, isTensor || (nodeAt(index).parent >= 0 && !tree()->isFolded(nodeAt(index))));
}

bool TreeModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable)) return false;
  emit renamed(TensorTree::selectionOf(nodeAt(index)), value.toString().toStdString());
  return true;
}

Cell TreeModel::nameCell(const TreeNode& node, Severity severity) const {
  const Checkpoint& checkpoint = tree()->checkpoint();
  const NodeFacts facts = tree()->factsOf(node);
  const bool differsInSeveralNumbers = node.parent >= 0 && tree()->factsOf(tree()->nodes()[node.parent]).isKind &&
                                       std::ranges::count(tree()->nodes()[node.parent].path, '*') > 1;
  const QString label = differsInSeveralNumbers ? numbersIn(node.path) : displayText(tree()->labelOf(node));
  Cell name{.runs = {{label, Tone::Normal, node.parent < 0 ? TextRun::Bold : TextRun::Plain}},
            .tooltip = displayText(node.entry < 0 ? counted(facts.totals.tensors, "tensor") : node.path)};
  if (facts.isKind) name.marks << TextRun{" ×" + displayText(formatExact(facts.totals.tensors)), Tone::Muted};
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
    const Tensor& tensor = *tree()->entryOf(node).tensor;
    return Cell::text(tensor.dtype() == DType::Unknown ? "?" : displayText(formatShape(tensor.shape())), Tone::Muted);
  }
  if (const NodeFacts facts = tree()->factsOf(node); facts.isKind) {
    const auto shapeOf = [this](int child) { return tree()->entryOf(tree()->nodes()[child]).tensor->shape(); };
    return facts.hasOneShape ? Cell::text(displayText(formatShape(shapeOf(node.children.front()))), Tone::Muted)
                             : Cell::text(tr("mixed"), Tone::Muted);
  }
  const auto isNumbered = [this](int child) {
    const std::string_view label = tree()->labelOf(tree()->nodes()[child]);
    return label.find_first_not_of("0123456789") == label.find('.') && !label.empty();
  };
  if (node.parent < 0 || !isNumbered(node.children.front()) || !isNumbered(node.children.back())) return {};
  if (isOptimizerState(node.path)) return {};
  const int64_t count = std::ssize(node.children);
  return Cell::text(displayText(node.path.ends_with("experts.") ? counted(count, "expert") : counted(count, "layer")),
                    Tone::Muted);
}

Cell TreeModel::cell(int node, int column) const {
  const TreeNode& at = tree()->nodes()[node];
  switch (const auto shown = static_cast<TreeColumn>(column)) {
    case TreeColumn::Name:
      return nameCell(at, values_.severities[node]);
    case TreeColumn::Shape:
      return shapeCell(at);
    case TreeColumn::Type: {
      const NodeFacts facts = tree()->factsOf(at);
      if (facts.totals.tensors == 0) return {};
      return Cell::text(facts.dtype ? displayText(nameOf(*facts.dtype)) : tr("mixed"), Tone::Muted);
    }
    case TreeColumn::Params:
    case TreeColumn::Size:
      return amountCell(at, shown);
    case TreeColumn::Values:
      return {};
    default:
      return valueCell(at, shown);
  }
}

Cell TreeModel::amountCell(const TreeNode& node, TreeColumn column) const {
  const Totals totals = tree()->factsOf(node).totals;
  if (totals.aliases == totals.tensors) return {};
  const bool isSize = column == TreeColumn::Size;
  const auto amount = isSize ? &Totals::bytes : &Totals::parameters;
  const Totals whole = tree()->factsOf(tree()->nodes().front()).totals;
  return Cell::number(displayText(isSize ? totals.bytesText() : totals.parametersText()), exactAmountsOf(totals),
                      static_cast<double>(totals.*amount) / static_cast<double>(whole.*amount));
}

Cell TreeModel::valueCell(const TreeNode& node, TreeColumn column) const {
  const auto [moments, isComplete] = tree()->valuesOf(node, values_);
  if (!isComplete) return Cell::number("…", tr("Not read yet"), 0, Tone::Muted);
  const long double figure = figureOf(moments, column);
  if (std::isnan(figure)) return {};
  if (column != TreeColumn::Zeros) return Cell::number(valueText(static_cast<double>(figure)), exactValueText(figure));
  return Cell::number(
      displayText(formatShare(moments.sparsity())),
      tr("%1 of %2").arg(displayText(formatExact(moments.zeros)), displayText(formatExact(moments.count))));
}

}  // namespace weighbridge::ui
