#pragma once

#include <string_view>
#include <vector>

#include "core/tensor/checkpoint.h"
#include "ui/document/document.h"

namespace weighbridge::ui {

enum class TreeColumn { Name, Shape, Type, Params, Zeros };

struct TreeOptions {
  /// Words that a name must all contain, in any case; a word with a wildcard is a pattern.
  std::string filter;
  TreeColumn sortColumn = TreeColumn::Name;
  bool descending = false;
};

struct TreeNode {
  /// A tensor's name, or a group's prefix with its closing dot. Points into the checkpoint.
  std::string_view path;
  int parent = -1;
  int row = 0;
  /// -1 for a group.
  int entry = -1;
  std::vector<int> children;
  Totals totals;
  /// Empty where the tensors below have several.
  std::optional<DType> dtype;
  bool hasUnreadable = false;
};

/// How many elements below a node have been read so far, and how many of them are zero.
struct ZeroCount {
  int64_t measured = 0;
  int64_t zeros = 0;
  bool isComplete = true;

  double share() const { return static_cast<double>(zeros) / static_cast<double>(measured); }
};

/// The names of a checkpoint, grouped at their dots, filtered and sorted. Built off the UI thread and then immutable.
/// A group with one child is merged with it. The root is node 0, and parents come before their children.
class TensorTree {
 public:
  TensorTree(Checkpoint checkpoint, const TreeOptions& options, Progress& progress);

  const Checkpoint& checkpoint() const { return checkpoint_; }
  const std::vector<TreeNode>& nodes() const { return nodes_; }
  /// The part of the path that the parent does not have.
  std::string_view labelOf(const TreeNode& node) const;
  static Selection selectionOf(const TreeNode& node) { return {std::string(node.path), node.entry < 0}; }
  /// -1 if the selection is not in the tree.
  int find(const Selection& selection) const;

  /// By node, from the statistics that are known by now.
  std::vector<ZeroCount> countZeros() const;

 private:
  void addChildren(int parent, std::span<const int> entries, int depth);
  void rollUp();
  void sortChildren(const TreeOptions& options);

  Checkpoint checkpoint_;
  std::vector<TreeNode> nodes_;
};

}  // namespace weighbridge::ui
