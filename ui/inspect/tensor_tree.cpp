#include "ui/inspect/tensor_tree.h"

#include <ranges>

#include "core/kernels/moments.h"
#include "ui/document/name_filter.h"

namespace weighbridge::ui {
namespace {

constexpr int kDeepestGroup = 32;

/// Up to and including the last dot that both names share.
size_t sharedGroupLength(std::string_view a, std::string_view b) {
  return a.substr(0, std::ranges::mismatch(a, b).in1 - a.begin()).rfind('.') + 1;
}

}  // namespace

TensorTree::TensorTree(Checkpoint checkpoint, const TreeOptions& options, Progress& progress)
    : checkpoint_(checkpoint), nodes_(1) {
  const NameFilter filter(options.filter);
  std::vector<int> entries;
  std::ranges::copy_if(checkpoint_.naturalOrder(), std::back_inserter(entries),
                       [&](int index) { return filter.accepts(checkpoint_.entries()[index].name); });
  progress.throwIfStopped();
  addChildren(0, entries, 0);
  rollUp();
  progress.throwIfStopped();
  sortChildren(options);
}

void TensorTree::addChildren(int parent, std::span<const int> entries, int depth) {
  const auto nameOf = [this](int index) -> std::string_view { return checkpoint_.entries()[index].name; };
  while (!entries.empty()) {
    const std::string_view first = nameOf(entries.front());
    const size_t dot = depth < kDeepestGroup ? first.find('.', nodes_[parent].path.size()) : std::string_view::npos;
    const auto isInGroup = [&](int index) { return nameOf(index).starts_with(first.substr(0, dot + 1)); };
    const size_t size =
        dot == std::string_view::npos ? 1 : std::ranges::find_if_not(entries, isInGroup) - entries.begin();
    const int node = static_cast<int>(nodes_.size());
    nodes_[parent].children.push_back(node);
    if (size == 1) {
      nodes_.push_back({.path = first, .parent = parent, .entry = entries.front()});
    } else {
      nodes_.push_back(
          {.path = first.substr(0, sharedGroupLength(first, nameOf(entries[size - 1]))), .parent = parent});
      addChildren(node, entries.first(size), depth + 1);
    }
    entries = entries.subspan(size);
  }
}

void TensorTree::rollUp() {
  for (TreeNode& node : std::views::reverse(nodes_)) {
    if (node.entry >= 0) {
      const Entry& entry = checkpoint_.entries()[node.entry];
      node.totals = entry.isAlias ? Totals{1, 1} : Totals{1, 0, entry.tensor->count(), entry.tensor->bytes()};
      node.dtype = entry.tensor->dtype();
      node.hasUnreadable = !entry.tensor->problem().empty();
    }
    if (node.parent < 0) continue;
    TreeNode& parent = nodes_[node.parent];
    parent.dtype = parent.totals.tensors == 0 || parent.dtype == node.dtype ? node.dtype : std::nullopt;
    parent.totals.tensors += node.totals.tensors;
    parent.totals.aliases += node.totals.aliases;
    parent.totals.parameters += node.totals.parameters;
    parent.totals.bytes += node.totals.bytes;
    parent.hasUnreadable |= node.hasUnreadable;
  }
}

void TensorTree::sortChildren(const TreeOptions& options) {
  const std::vector<ZeroCount> zeros =
      options.sortColumn == TreeColumn::Zeros ? countZeros() : std::vector<ZeroCount>();
  const auto less = [&](int a, int b) {
    const auto shapeOf = [this](int node) {
      return nodes_[node].entry < 0 ? Shape() : checkpoint_.entries()[nodes_[node].entry].tensor->shape();
    };
    const auto shareOf = [&](int node) { return zeros[node].measured == 0 ? -1 : zeros[node].share(); };
    switch (options.sortColumn) {
      case TreeColumn::Shape:
        return shapeOf(a) < shapeOf(b);
      case TreeColumn::Type:
        return nodes_[a].dtype < nodes_[b].dtype;
      case TreeColumn::Params:
        return nodes_[a].totals.parameters < nodes_[b].totals.parameters;
      case TreeColumn::Zeros:
        return shareOf(a) < shareOf(b);
      default:
        return a < b;
    }
  };
  for (TreeNode& node : nodes_) {
    if (options.sortColumn != TreeColumn::Name || options.descending) {
      std::ranges::stable_sort(node.children,
                               [&](int a, int b) { return options.descending ? less(b, a) : less(a, b); });
    }
    for (int row = 0; row < std::ssize(node.children); ++row) nodes_[node.children[row]].row = row;
  }
}

std::string_view TensorTree::labelOf(const TreeNode& node) const {
  if (node.parent < 0) return checkpoint_.origin().title;
  std::string_view label = node.path.substr(nodes_[node.parent].path.size());
  if (node.entry < 0) label.remove_suffix(1);
  return label;
}

int TensorTree::find(const Selection& selection) const {
  int node = 0;
  while (nodes_[node].path != selection.name || (nodes_[node].entry < 0) != selection.isGroup) {
    const auto child = std::ranges::find_if(nodes_[node].children, [&](int index) {
      const TreeNode& candidate = nodes_[index];
      return candidate.entry < 0 ? selection.name.starts_with(candidate.path) : selection.name == candidate.path;
    });
    if (child == nodes_[node].children.end()) return -1;
    node = *child;
  }
  return node;
}

std::vector<ZeroCount> TensorTree::countZeros() const {
  std::vector<ZeroCount> counts(nodes_.size());
  for (size_t i = nodes_.size(); i-- > 1;) {
    const Entry* entry = nodes_[i].entry < 0 ? nullptr : &checkpoint_.entries()[nodes_[i].entry];
    if (entry) {
      const auto moments = entry->tensor->memo().find<Moments>();
      counts[i] = moments ? ZeroCount{moments->count, moments->zeros}
                          : ZeroCount{.isComplete = !whyNoValues(*entry->tensor).empty()};
      if (entry->isAlias) continue;
    }
    ZeroCount& parent = counts[nodes_[i].parent];
    parent.measured += counts[i].measured;
    parent.zeros += counts[i].zeros;
    parent.isComplete &= counts[i].isComplete;
  }
  return counts;
}

}  // namespace weighbridge::ui
