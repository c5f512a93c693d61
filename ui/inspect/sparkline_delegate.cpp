#include "ui/inspect/sparkline_delegate.h"

#include <QPainter>

#include "core/analysis/distribution.h"
#include "core/io/parallel.h"
#include "ui/inspect/tree_model.h"

namespace weighbridge::ui {
namespace {

Sparkline sparklineOf(const Tensor& tensor, Progress& progress) {
  Sparkline line;
  Distribution all;
  try {
    all = distribution(tensor, progress);
  } catch (const Error&) {
    // The scan says why; here the cell stays empty.
    return line;
  }
  const double low = all.quantile(0.0005);
  const double high = all.quantile(0.9995);
  const auto bars = static_cast<double>(line.heights.size());
  for (const auto& [value, count] : all.values) {
    const double place = high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5;
    if (place >= 0 && place <= 1) line.heights[std::min(place * bars, bars - 1)] += static_cast<float>(count);
  }
  const float tallest = std::max(1.0F, std::ranges::max(line.heights));
  for (float& height : line.heights) height /= tallest;
  return line;
}

}  // namespace

SparklineDelegate::SparklineDelegate(QAbstractItemView* view, const ValueScan& scan)
    : CellDelegate(view), view_(view), scan_(scan) {
  delay_.setSingleShot(true);
  connect(&delay_, &QTimer::timeout, this, &SparklineDelegate::readWanted);
}

void SparklineDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  CellDelegate::paint(painter, option, index);
  const auto* model = static_cast<const TreeModel*>(index.model());
  const TreeNode& node = model->nodeAt(index);
  if (node.entry < 0) return;
  const TensorPtr& tensor = model->tree()->entryOf(node).tensor;
  const auto line = tensor->memo().find<Sparkline>();
  if (!line) {
    if (job_.isRunning() || scan_.wasStopped()) return;
    wanted_.push_back(tensor);
    if (!delay_.isActive()) delay_.start();
    return;
  }
  const QRectF area = option.rect.adjusted(6, 4, -6, -4);
  const double step = area.width() / static_cast<double>(line->heights.size());
  for (size_t i = 0; i < line->heights.size(); ++i) {
    if (line->heights[i] == 0) continue;
    const double height = std::max(1.0, std::round(line->heights[i] * area.height()));
    painter->fillRect(QRectF(area.left() + static_cast<double>(i) * step, area.bottom() - height, step, height),
                      colours().accent);
  }
}

void SparklineDelegate::readWanted() {
  // A batch at a time, so that lines appear steadily. The repaint that follows asks for those still in view.
  constexpr int64_t kBatchBytes = 256 << 20;
  std::vector<TensorPtr> batch;
  for (int64_t bytes = 0; const TensorPtr& tensor : std::exchange(wanted_, {})) {
    if (bytes < kBatchBytes && std::ranges::count(batch, tensor) == 0) batch.push_back(tensor);
    bytes += tensor->bytes();
  }
  job_.start(
      {},
      [batch](Progress& progress) {
        parallelFor(std::ssize(batch), [&](int64_t i) { batch[i]->memo().store(sparklineOf(*batch[i], progress)); });
        return true;
      },
      [this](bool) { view_->viewport()->update(); });
}

}  // namespace weighbridge::ui
