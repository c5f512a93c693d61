#pragma once

#include <QAbstractItemView>
#include <QTimer>
#include <array>

#include "ui/inspect/value_scan.h"
#include "ui/widgets/cell_delegate.h"

namespace weighbridge::ui {

/// A tiny histogram, kept in its tensor's memo: heights from 0 to 1, over all but the outermost values.
struct Sparkline {
  std::array<float, 27> heights{};
};

/// Paints the tree's Values column. Only the rows that get painted are read, in the background.
class SparklineDelegate : public CellDelegate {
  Q_OBJECT
 public:
  SparklineDelegate(QAbstractItemView* view, const ValueScan& scan);

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  void readWanted();

  QAbstractItemView* view_;
  const ValueScan& scan_;
  mutable std::vector<TensorPtr> wanted_;
  mutable QTimer delay_;
  Job job_;
};

}  // namespace weighbridge::ui
