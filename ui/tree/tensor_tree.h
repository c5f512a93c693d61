#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/kernels/moments.h"
#include "core/tensor/checkpoint.h"
#include "ui/document/document.h"

namespace weighbridge::ui {

/// From Zeros on, they take reading the values.
enum class TreeColumn { Name, Shape, Type, Params, Size, Zeros, Min, Max, Mean, Std, L2, Values };

inline constexpr int kTreeColumnCount = static_cast<int>(TreeColumn::Values) + 1;

/// The figure in one of the columns from Zeros to L2. NaN if it does not exist.
long double figureOf(const Moments& moments, TreeColumn column);

struct TreeOptions {
  /// As TensorFilter reads it.
  std::string filter;
  bool isFlat = false;
  bool foldsRepeats = false;
  TreeColumn sortColumn = TreeColumn::Name;
  bool descending = false;
};

struct TreeNode {
  /// A tensor's name, or a group's prefix with its closing dot. Folded numbers are "*".
  std::string_view path;
  int parent = -1;
  int row = 0;
  /// -1 for a node with children, and then `group` counts those nodes.
  int entry = -1;
  int group = -1;
  std::span<const int> children;
};

/// What headers say about the tensors at or below a node.
struct NodeFacts {
  Totals totals;
  /// Empty where there are several.
  std::optional<DType> dtype;
  /// Whether the children are the repeats of one kind of tensor.
  bool isKind = false;
  bool hasOneShape = false;
};

/// The statistics of all the elements below a node, as far as they have been read.
struct NodeValues {
  Moments moments;
  bool isComplete = true;
};

/// What changes about a tree while values are being read.
struct TreeValues {
  std::vector<NodeValues> groups;
  /// By node: the worst finding at or below it. Note stands for none too.
  std::vector<Severity> severities;
};

/// The names of a checkpoint, grouped at their dots, filtered and sorted. Built off the UI thread and then immutable.
/// A group with one child is merged with it. The root is node 0, and parents come before their children.
class TensorTree {
 public:
  TensorTree(Checkpoint checkpoint, TreeOptions options, const Findings& findings, Progress& progress);
  TensorTree(const TensorTree&) = delete;
  TensorTree& operator=(const TensorTree&) = delete;

  const Checkpoint& checkpoint() const { return checkpoint_; }
  const TreeOptions& options() const { return options_; }
  const std::vector<TreeNode>& nodes() const { return nodes_; }
  const Entry& entryOf(const TreeNode& node) const { return checkpoint_.entries()[node.entry]; }
  NodeFacts factsOf(const TreeNode& node) const;
  /// Much quicker than looking at the node, for those who ask about every row.
  bool isTensor(int node) const { return isTensor_[node]; }
  /// Whether the filter or the order may come out otherwise once more values are known.
  static bool dependsOnValues(const TreeOptions& options);
  const std::string& filterProblem() const { return filterProblem_; }

  /// The part of the path that the parent does not have.
  std::string_view labelOf(const TreeNode& node) const;
  /// Such a node stands for several names or prefixes, which no Selection can.
  bool isFolded(const TreeNode& node) const;
  static Selection selectionOf(const TreeNode& node) { return {std::string(node.path), node.entry < 0}; }
  /// -1 if the selection is not in the tree.
  int find(const Selection& selection) const;

  /// From the statistics that are known by now.
  TreeValues gatherValues(const Findings& findings) const;
  NodeValues valuesOf(const TreeNode& node, const TreeValues& gathered) const;

 private:
  /// A tensor, or all the repeats of one.
  struct Item {
    std::string_view path;
    std::span<const int> entries;
  };

  std::vector<Item> itemsOf(const std::vector<int>& entries, Progress& progress);
  int addNode(int parent, std::string_view path, int entry);
  void addItem(int parent, const Item& item);
  void addChildren(int parent, std::span<const Item> items, int depth);
  void listChildren();
  std::span<int> childrenOf(int node);
  void rollUp();
  std::vector<double> sortKeys() const;
  void sortChildren(Progress& progress);

  Checkpoint checkpoint_;
  TreeOptions options_;
  std::unordered_map<std::string, std::vector<int>> kinds_;
  std::vector<TreeNode> nodes_;
  std::vector<int> nodeOfEntry_;
  std::vector<bool> isTensor_;
  /// What the nodes' `children` point into.
  std::vector<int> children_;
  /// These two go by group, which is in the natural order of the paths.
  std::vector<int> groupNodes_;
  std::vector<NodeFacts> groupFacts_;
  std::string filterProblem_;
};

}  // namespace weighbridge::ui
