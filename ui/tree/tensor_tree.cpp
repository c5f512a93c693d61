#include "ui/tree/tensor_tree.h"

#include <map>
#include <ranges>

#include "core/base/text.h"
#include "core/tensor/names.h"
#include "ui/tree/tensor_filter.h"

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
  filterProblem_ = filter.problem();
  const std::vector<int> entries =
      entriesWhere(checkpoint_, std::bind_front(&TensorFilter::accepts, &filter), progress);
  // Enough for nearly any tree, and memory that is never touched costs nothing.
  nodes_.reserve(2 * entries.size() + 1);
  addNode(-1, {}, -1);
  addChildren(0, itemsOf(entries, progress), options_.isFlat ? kDeepestGroup : 0);
  progress.throwIfStopped();
  listChildren();
  rollUp();
  if (options_.sortColumn != TreeColumn::Name || options_.descending) sortChildren(progress);
}

bool TensorTree::dependsOnValues(const TreeOptions& options) {
  return options.sortColumn >= TreeColumn::Zeros || TensorFilter(options.filter, {}).needsValues();
}

std::vector<TensorTree::Item> TensorTree::itemsOf(const std::vector<int>& entries, Progress& progress) {
  std::vector<Item> items;
  items.reserve(entries.size());
  for (const int& index : entries) {
    progress.throwIfStopped();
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
  isTensor_.push_back(entry >= 0);
  if (entry >= 0) {
    nodeOfEntry_[entry] = node;
  } else {
    nodes_[node].group = static_cast<int>(groupNodes_.size());
    groupNodes_.push_back(node);
    groupFacts_.emplace_back();
  }
  return node;
}

void TensorTree::addItem(int parent, const Item& item) {
  if (options_.foldsRepeats && (item.entries.size() > 1 || item.path != checkpoint_.entries()[item.entries[0]].name)) {
    parent = addNode(parent, item.path, -1);
    groupFacts_.back().isKind = true;
    const auto shapeOf = [this](int entry) -> const Shape& { return checkpoint_.entries()[entry].tensor->shape(); };
    groupFacts_.back().hasOneShape =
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

void TensorTree::listChildren() {
  std::vector<int> counts(groupNodes_.size());
  for (TreeNode& node : std::views::drop(nodes_, 1)) node.row = counts[nodes_[node.parent].group]++;
  children_.resize(nodes_.size() - 1);
  for (int start = 0; const int node : groupNodes_) {
    nodes_[node].children = std::span(children_).subspan(start, counts[nodes_[node].group]);
    start += counts[nodes_[node].group];
  }
  for (int node = 1; node < std::ssize(nodes_); ++node) childrenOf(nodes_[node].parent)[nodes_[node].row] = node;
}

std::span<int> TensorTree::childrenOf(int node) {
  const std::span<const int> children = nodes_[node].children;
  return std::span(children_).subspan(children.data() - children_.data(), children.size());
}

void TensorTree::rollUp() {
  for (const TreeNode& node : nodes_ | std::views::drop(1) | std::views::reverse) {
    const NodeFacts facts = factsOf(node);
    NodeFacts& parent = groupFacts_[nodes_[node.parent].group];
    parent.dtype = parent.totals.tensors == 0 || parent.dtype == facts.dtype ? facts.dtype : std::nullopt;
    parent.totals += facts.totals;
  }
}

/// By node, in ascending order. NaN for a row without a figure.
std::vector<double> TensorTree::sortKeys() const {
  const TreeColumn column = options_.sortColumn;
  const TreeValues gathered = column >= TreeColumn::Zeros ? gatherValues({}) : TreeValues();
  std::map<Shape, int> shapeRanks;
  if (column == TreeColumn::Shape) {
    for (const Entry& entry : checkpoint_.entries()) shapeRanks.try_emplace(entry.tensor->shape());
    for (int next = 0; auto& [shape, rank] : shapeRanks) rank = next++;
  }
  std::vector<double> keys(nodes_.size());
  std::ranges::transform(nodes_, keys.begin(), [&](const TreeNode& node) -> double {
    if (column == TreeColumn::Name) return node.row;
    if (column == TreeColumn::Shape) return node.entry < 0 ? -1 : shapeRanks.at(entryOf(node).tensor->shape());
    if (column >= TreeColumn::Zeros) return static_cast<double>(figureOf(valuesOf(node, gathered).moments, column));
    const NodeFacts facts = factsOf(node);
    if (column == TreeColumn::Type) return facts.dtype ? static_cast<int>(*facts.dtype) : -1;
    return static_cast<double>(column == TreeColumn::Size ? facts.totals.bytes : facts.totals.parameters);
  });
  return keys;
}

void TensorTree::sortChildren(Progress& progress) {
  std::vector<double> keys = sortKeys();
  // Rows without a figure come last in either direction.
  for (double& key : keys) key = std::isnan(key) ? HUGE_VAL : options_.descending ? -key : key;
  for (const int group : groupNodes_) {
    progress.throwIfStopped();
    const std::span<int> children = childrenOf(group);
    std::ranges::stable_sort(children, {}, [&](int node) { return keys[node]; });
    for (int row = 0; row < std::ssize(children); ++row) nodes_[children[row]].row = row;
  }
}

NodeFacts TensorTree::factsOf(const TreeNode& node) const {
  if (node.entry < 0) return groupFacts_[node.group];
  const Entry& entry = entryOf(node);
  return {Totals::of(*entry.tensor, entry.isAlias), entry.tensor->dtype()};
}

std::string_view TensorTree::labelOf(const TreeNode& node) const {
  if (node.parent < 0) return checkpoint_.origin().title;
  const TreeNode& parent = nodes_[node.parent];
  if (factsOf(parent).isKind) return node.path.substr(sharedGroupLength(node.path, parent.path));
  std::string_view label = node.path.substr(parent.path.size());
  if (node.entry < 0 && !factsOf(node).isKind) label.remove_suffix(1);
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
  const auto pathOf = [this](int node) { return nodes_[node].path; };
  const auto found = std::ranges::lower_bound(groupNodes_, std::string_view(selection.name), naturalLess, pathOf);
  return found != groupNodes_.end() && pathOf(*found) == selection.name ? *found : -1;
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
