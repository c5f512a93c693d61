#pragma once

#include <QCoreApplication>
#include <bitset>

#include "ui/compare/compared.h"
#include "ui/tree/tensor_tree.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

enum class PairLayout { Ranked, Tree, Folded };

struct PairFilter {
  std::string text;
  std::bitset<kStatusCount> statuses;
  PairLayout layout = PairLayout::Ranked;
};

/// The pairs that a filter lets through, in rank and, for the other layouts, as a tree. Built off the UI thread.
class PairRows {
  Q_DECLARE_TR_FUNCTIONS(PairRows)
 public:
  enum Column { Name, Change, Cosine, WhatHappened };

  PairRows(ComparedPtr compared, const PairFilter& filter, Progress& progress);

  static QList<ColumnTitle> titles();
  const ComparedPtr& compared() const { return compared_; }
  int count() const { return static_cast<int>(rows_.size()); }
  const ComparedPair& pairAt(int row) const { return compared_->comparison.pairs[rows_[row]]; }
  /// The row of the pair that has this name in A or else in B, or -1.
  int rowOf(std::string_view name) const;
  Cell cellOfRow(int row, int column) const;

  /// Null for the ranked list.
  const TensorTree* tree() const { return tree_.get(); }
  int nodeOfRow(int row) const { return nodeOfRow_[row]; }
  /// -1 for a group.
  int rowOfNode(const TreeNode& node) const { return node.entry < 0 ? -1 : rowOfTreeEntry_[node.entry]; }
  Cell cellOfNode(int node, int column) const;

 private:
  /// Over all the pairs in a group, those that the filter hides too.
  struct Rollup {
    Difference difference;
    int64_t pairs = 0;
    int64_t differing = 0;
  };

  void buildTree(bool folds, Progress& progress);
  void rollUp(const std::vector<int>& pairs, bool folds, Progress& progress);
  Cell measureCell(const Difference& difference, int column) const;

  ComparedPtr compared_;
  std::vector<int> rows_;
  /// By entry, or -1.
  std::vector<int> rowOfA_;
  std::vector<int> rowOfB_;
  double largestChange_ = 0;
  std::unique_ptr<TensorTree> tree_;
  std::vector<int> nodeOfRow_;
  std::vector<int> rowOfTreeEntry_;
  std::unordered_map<std::string_view, Rollup> rollups_;
};

}  // namespace weighbridge::ui
