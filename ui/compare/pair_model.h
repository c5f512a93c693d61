#pragma once

#include "core/compare/story.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

using ComparisonPtr = std::shared_ptr<const Comparison>;

/// The ranked list of a comparison, or the part of it that the filters let through.
class PairModel : public CellTableModel {
  Q_OBJECT
 public:
  explicit PairModel(QObject* parent);

  /// `rows` are indices into the comparison's pairs.
  void setRows(ComparisonPtr comparison, std::vector<int> rows);
  const ComparisonPtr& comparison() const { return comparison_; }
  const ComparedPair& pairAt(int row) const { return comparison_->pairs[rows_[row]]; }
  /// The row of the pair that has this name on either side, or -1.
  int rowOf(std::string_view name) const;

 private:
  int rows() const override { return static_cast<int>(rows_.size()); }
  Cell cell(int row, int column) const override;

  ComparisonPtr comparison_;
  std::vector<int> rows_;
  double largestChange_ = 0;
};

}  // namespace weighbridge::ui
