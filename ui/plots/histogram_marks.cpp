#include "ui/plots/histogram_marks.h"

#include <qcustomplot.h>

#include "ui/widgets/theme.h"

namespace weighbridge::ui {

class HistogramMarks::Layer : public QCPLayerable {
 public:
  Layer(QCustomPlot* plot, const HistogramMarks& marks) : QCPLayerable(plot, "legend"), marks_(marks) {}

 private:
  void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
  void draw(QCPPainter* painter) override { marks_.draw(*painter); }

  const HistogramMarks& marks_;
};

HistogramMarks::HistogramMarks(QCustomPlot* plot) : QObject(plot), plot_(plot) {
  new Layer(plot, *this);
  plot->installEventFilter(this);
}

void HistogramMarks::setQuantiles(QList<Quantile> quantiles) {
  quantiles_ = std::move(quantiles);
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void HistogramMarks::setHandles(std::optional<ColourRange> range) {
  if (std::exchange(range_, range) != range) plot_->replot(QCustomPlot::rpQueuedReplot);
}

QPointF HistogramMarks::gripOf(bool isHigh) const {
  const QRectF area = plot_->axisRect()->rect();
  const double x = plot_->xAxis->coordToPixel(isHigh ? range_->high : range_->low);
  return {std::round(std::max(area.left(), std::min(x, area.right()))), area.top() - 2};
}

void HistogramMarks::drawHandles(QPainter& painter) const {
  for (const bool isHigh : {false, true}) {
    const QPointF grip = gripOf(isHigh);
    painter.fillRect(QRectF(grip.x(), grip.y(), 1, plot_->axisRect()->bottom() - grip.y()), colours().text);
    painter.fillRect(QRectF(grip.x() - 3, grip.y() - 5, 7, 12), colours().text);
  }
}

void HistogramMarks::draw(QPainter& painter) const {
  if (!plot_->xAxis->visible()) return;
  const QRectF area = plot_->axisRect()->rect();
  if (range_) drawHandles(painter);
  painter.setFont(smallFont(plot_->font()));
  double freeFrom = area.left();
  for (const auto& [caption, value] : quantiles_) {
    if (!plot_->xAxis->range().contains(value)) continue;
    const double x = std::round(plot_->xAxis->coordToPixel(value));
    // In two colours, to show both on the bars and beside them.
    for (const QPen& pen : {QPen(colours().card, 1), QPen(colours().muted, 1, Qt::DotLine)}) {
      painter.setPen(pen);
      painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
    }
    QRectF label = painter.fontMetrics().boundingRect(caption).adjusted(-3, 0, 3, 0);
    // Clear of the baseline, where it could hide a lone outlier.
    label.moveCenter({x, area.center().y() + area.height() / 8});
    const bool wouldHideTheBars = area.height() < 6 * label.height();
    if (label.left() < freeFrom || wouldHideTheBars) continue;
    freeFrom = label.right() + 2;
    painter.fillRect(label, colours().card);
    painter.setPen(colours().muted);
    painter.drawText(label, Qt::AlignCenter, caption);
  }
}

std::optional<bool> HistogramMarks::handleNear(QPointF point) const {
  const auto distance = [&](bool isHigh) { return std::abs(gripOf(isHigh).x() - point.x()); };
  const bool isHigh = distance(true) < distance(false) || point.x() > gripOf(true).x();
  return distance(isHigh) <= 6 ? std::optional(isHigh) : std::nullopt;
}

void HistogramMarks::drag(double x, bool mirrors) {
  const double value = plot_->xAxis->pixelToCoord(x);
  ColourRange moved = *range_;
  if (mirrors && moved.isSigned()) (*dragged_ ? moved.low : moved.high) = -value;
  (*dragged_ ? moved.high : moved.low) = value;
  if (moved.low < moved.high) emit handlesMoved(moved);
}

bool HistogramMarks::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (!range_) return false;
  const auto* mouse = dynamic_cast<QMouseEvent*>(event);
  switch (event->type()) {
    case QEvent::MouseButtonPress:
      dragged_ = mouse->button() == Qt::LeftButton ? handleNear(mouse->position()) : std::nullopt;
      return dragged_.has_value();
    case QEvent::MouseButtonRelease:
      return std::exchange(dragged_, std::nullopt).has_value();
    case QEvent::MouseMove:
      plot_->setCursor(dragged_ || handleNear(mouse->position()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
      if (dragged_) drag(mouse->position().x(), !(mouse->modifiers() & Qt::ShiftModifier));
      return dragged_.has_value();
    case QEvent::KeyPress: {
      const int key = static_cast<QKeyEvent*>(event)->key();
      if (key != Qt::Key_BracketLeft && key != Qt::Key_BracketRight) return false;
      const double factor = key == Qt::Key_BracketLeft ? 0.8 : 1.25;
      const double pivot = range_->isSigned() ? 0 : range_->low;
      emit handlesMoved({std::lerp(pivot, range_->low, factor), std::lerp(pivot, range_->high, factor)});
      return true;
    }
    default:
      return false;
  }
}

}  // namespace weighbridge::ui
