#pragma once

#include <QAbstractItemView>

#include "ui/inspect/value_scan.h"
#include "ui/widgets/cell_delegate.h"

namespace weighbridge::ui {

/// Paints the tree's Values column. Only the rows that get painted are read.
class SparklineDelegate : public CellDelegate {
  Q_OBJECT
 public:
  SparklineDelegate(QAbstractItemView* view, ValueScan& scan);

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  ValueScan& scan_;
};

}  // namespace weighbridge::ui
