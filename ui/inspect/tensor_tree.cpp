#include "ui/inspect/tensor_tree.h"

#include <ranges>

#include "core/analysis/layer_grid.h"
#include "core/base/text.h"
#include "ui/inspect/tensor_filter.h"

namespace weighbridge::ui {
namespace {

constexpr int kDeepestGroup = 32;

/// Up to and including the last dot that both names share.
size_t sharedGroupLength(std::string_view a, std::string_view b) {
  return a.substr(0, std::ranges::mismatch(a, b).in1 - a.begin()).rfind('.') + 1;
}

}  // namespace

long double figureOf(const Moments& moments, TreeColumn column) {
  switch (column) {
    case TreeColumn::Zeros:
      return moments.sparsity();
    case TreeColumn::Min:
      return moments.min;
    case TreeColumn::Max:
      return moments.max;
    case TreeColumn::Mean:
      return moments.mean;
    case TreeColumn::L2:
      return moments.count > 0 ? moments.l2() : std::nan("");
    default:
      return moments.standardDeviation();
  }
}

TensorTree::TensorTree(Checkpoint checkpoint, TreeOptions options, const Findings& findings, Progress& progress)
    : checkpoint_(checkpoint), options_(std::move(options)), nodeOfEntry_(checkpoint.entries().size(), -1) {
  const TensorFilter filter(options_.filter, findings);
  dependsOnValues_ = filter.needsValues() || options_.sortColumn >= TreeColumn::Zeros;
  filterProblem_ = filter.problem();
  std::vector<int> entries;
  std::ranges::copy_if(checkpoint_.naturalOrder(), std::back_inserter(entries),
                       [&](int index) { return filter.accepts(checkpoint_.entries()[index]); });
  progress.throwIfStopped();
  addNode(-1, {}, -1);
  addChildren(0, itemsOf(entries), options_.isFlat ? kDeepestGroup : 0);
  rollUp();
  progress.throwIfStopped();
  if (options_.sortColumn != TreeColumn::Name || options_.descending) sortChildren();
}

std::vector<TensorTree::Item> TensorTree::itemsOf(const std::vector<int>& entries) {
  std::vector<Item> items;
  for (const int& index : entries) {
    const std::string& name = checkpoint_.entries()[index].name;
    if (options_.foldsRepeats) {
      kinds_[withoutNumbers(name)].push_back(index);
    } else {
      items.push_back({name, {&index, 1}});
    }
  }
  for (const auto& [kind, repeats] : kinds_) items.push_back({kind, repeats});
  if (options_.foldsRepeats) std::ranges::sort(items, naturalLess, &Item::path);
  return items;
}

int TensorTree::addNode(int parent, std::string_view path, int entry) {
  const int node = static_cast<int>(nodes_.size());
  nodes_.push_back({.path = path, .parent = parent, .entry = entry});
  if (parent >= 0) {
    nodes_[node].row = static_cast<int>(nodes_[parent].children.size());
    nodes_[parent].children.push_back(node);
  }
  if (entry >= 0) {
    nodeOfEntry_[entry] = node;
  } else {
    nodes_[node].group = static_cast<int>(groupNodes_.size());
    groupNodes_.push_back(node);
  }
  return node;
}

void TensorTree::addItem(int parent, const Item& item) {
  if (item.path != checkpoint_.entries()[item.entries.front()].name || item.entries.size() > 1) {
    parent = addNode(parent, item.path, -1);
    nodes_[parent].isKind = true;
    const auto shapeOf = [this](int entry) -> const Shape& { return checkpoint_.entries()[entry].tensor->shape(); };
    nodes_[parent].hasOneShape =
        std::ranges::adjacent_find(item.entries, std::not_equal_to(), shapeOf) == item.entries.end();
  }
  for (const int entry : item.entries) addNode(parent, checkpoint_.entries()[entry].name, entry);
}

void TensorTree::addChildren(int parent, std::span<const Item> items, int depth) {
  while (!items.empty()) {
    const std::string_view first = items.front().path;
    const size_t dot = depth < kDeepestGroup ? first.find('.', nodes_[parent].path.size()) : std::string_view::npos;
    const auto isInGroup = [&](const Item& item) { return item.path.starts_with(first.substr(0, dot + 1)); };
    const size_t size = dot == std::string_view::npos ? 1 : std::ranges::find_if_not(items, isInGroup) - items.begin();
    if (size == 1) {
      addItem(parent, items.front());
    } else {
      const int group = addNode(parent, first.substr(0, sharedGroupLength(first, items[size - 1].path)), -1);
      addChildren(group, items.first(size), depth + 1);
    }
    items = items.subspan(size);
  }
}

void TensorTree::rollUp() {
  for (TreeNode& node : std::views::reverse(nodes_)) {
    if (node.entry >= 0) {
      const Entry& entry = entryOf(node);
      node.totals = entry.isAlias ? Totals{1, 1} : Totals{1, 0, entry.tensor->count(), entry.tensor->bytes()};
      node.dtype = entry.tensor->dtype();
    }
    if (node.parent < 0) continue;
    TreeNode& parent = nodes_[node.parent];
    parent.dtype = parent.totals.tensors == 0 || parent.dtype == node.dtype ? node.dtype : std::nullopt;
    parent.totals.tensors += node.totals.tensors;
    parent.totals.aliases += node.totals.aliases;
    parent.totals.parameters += node.totals.parameters;
    parent.totals.bytes += node.totals.bytes;
  }
}

void TensorTree::sortChildren() {
  const TreeColumn column = options_.sortColumn;
  const TreeValues gathered = column >= TreeColumn::Zeros ? gatherValues({}) : TreeValues();
  const auto keyOf = [&](const TreeNode& node) -> double {
    if (column == TreeColumn::Name) return node.row;
    if (column == TreeColumn::Type) return node.dtype ? static_cast<int>(*node.dtype) : -1;
    if (column == TreeColumn::Size) return static_cast<double>(node.totals.bytes);
    if (column < TreeColumn::Zeros) return static_cast<double>(node.totals.parameters);
    return static_cast<double>(figureOf(valuesOf(node, gathered).moments, column));
  };
  // Rows without a figure come last in either direction.
  std::vector<double> keys(nodes_.size());
  std::ranges::transform(nodes_, keys.begin(), [&](const TreeNode& node) {
    const double key = keyOf(node);
    return std::isnan(key) ? HUGE_VAL : options_.descending ? -key : key;
  });
  const auto byShape = [&, none = Shape()](int a, int b) {
    const auto shapeOf = [&](int i) -> const Shape& {
      return nodes_[i].entry < 0 ? none : entryOf(nodes_[i]).tensor->shape();
    };
    return options_.descending ? shapeOf(b) < shapeOf(a) : shapeOf(a) < shapeOf(b);
  };
  for (const int group : groupNodes_) {
    std::vector<int>& children = nodes_[group].children;
    std::ranges::stable_sort(
        children, [&](int a, int b) { return column == TreeColumn::Shape ? byShape(a, b) : keys[a] < keys[b]; });
    for (int row = 0; row < std::ssize(children); ++row) nodes_[children[row]].row = row;
  }
}

std::string_view TensorTree::labelOf(const TreeNode& node) const {
  if (node.parent < 0) return checkpoint_.origin().title;
  const TreeNode& parent = nodes_[node.parent];
  if (parent.isKind) return node.path.substr(sharedGroupLength(node.path, parent.path));
  std::string_view label = node.path.substr(parent.path.size());
  if (node.entry < 0 && !node.isKind) label.remove_suffix(1);
  return label;
}

bool TensorTree::isFolded(const TreeNode& node) const {
  return options_.foldsRepeats && node.entry < 0 && node.path.find('*') != std::string_view::npos;
}

int TensorTree::find(const Selection& selection) const {
  if (!selection.isGroup) {
    const Entry* entry = checkpoint_.find(selection.name);
    return entry ? nodeOfEntry_[checkpoint_.indexOf(*entry)] : -1;
  }
  const auto found = std::ranges::find(groupNodes_, selection.name, [this](int node) { return nodes_[node].path; });
  return found == groupNodes_.end() ? -1 : *found;
}

NodeValues TensorTree::valuesOf(const TreeNode& node, const TreeValues& gathered) const {
  if (node.entry < 0) return gathered.groups[node.group];
  const Tensor& tensor = *entryOf(node).tensor;
  const auto moments = tensor.memo().find<Moments>();
  return moments ? NodeValues{*moments} : NodeValues{.isComplete = !whyNoValues(tensor).empty()};
}

TreeValues TensorTree::gatherValues(const Findings& findings) const {
  TreeValues gathered{std::vector<NodeValues>(groupNodes_.size()), std::vector(nodes_.size(), Severity::Note)};
  const auto mark = [&](int node, Severity severity) {
    if (node >= 0) gathered.severities[node] = std::min(gathered.severities[node], severity);
  };
  for (const Finding& finding : findings) mark(find(Selection::tensor(finding.tensor)), finding.severity);
  for (int i = static_cast<int>(nodes_.size()) - 1; i > 0; --i) {
    const TreeNode& node = nodes_[i];
    const NodeValues values = valuesOf(node, gathered);
    const bool isUnreadable = node.entry >= 0 && values.moments.count == 0 && !entryOf(node).tensor->problem().empty();
    if (values.moments.nans > 0 || isUnreadable) mark(i, Severity::Error);
    // The root's own findings are on its page, so a marker there would say nothing new.
    if (node.parent > 0) mark(node.parent, gathered.severities[i]);
    if (node.entry >= 0 && entryOf(node).isAlias) continue;
    NodeValues& parent = gathered.groups[nodes_[node.parent].group];
    parent.moments.merge(values.moments);
    parent.isComplete &= values.isComplete;
  }
  return gathered;
}

}  // namespace weighbridge::ui
