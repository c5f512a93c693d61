#include "ui/inspect/sparkline_delegate.h"

#include <QPainter>

#include "ui/inspect/sparkline.h"
#include "ui/tree/cell_tree_model.h"

namespace weighbridge::ui {

SparklineDelegate::SparklineDelegate(QAbstractItemView* view, ValueScan& scan) : CellDelegate(view), scan_(scan) {
  connect(&scan, &ValueScan::sparklinesRead, view->viewport(), qOverload<>(&QWidget::update));
}

void SparklineDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  CellDelegate::paint(painter, option, index);
  const auto* model = static_cast<const CellTreeModel*>(index.model());
  const TreeNode& node = model->nodeAt(index);
  if (node.entry < 0) return;
  const TensorPtr& tensor = model->tree()->entryOf(node).tensor;
  const auto line = tensor->memo().find<Sparkline>();
  if (!line) return scan_.askForSparkline(tensor);
  const QRectF area = option.rect.adjusted(6, 4, -6, -4);
  const double step = area.width() / static_cast<double>(line->heights.size());
  for (size_t i = 0; i < line->heights.size(); ++i) {
    if (line->heights[i] == 0) continue;
    const double height = std::max(1.0, std::round(line->heights[i] * area.height()));
    painter->fillRect(QRectF(area.left() + static_cast<double>(i) * step, area.bottom() - height, step, height),
                      colours().accent);
  }
}

}  // namespace weighbridge::ui
