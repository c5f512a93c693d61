#include "ui/plots/matrix_painter.h"

#include <QScopeGuard>
#include <cmath>

#include "core/base/text.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

namespace weighbridge::ui {
namespace {

auto clipTo(QPainter& painter, const QRectF& area) {
  painter.save();
  painter.setClipRect(area);
  return qScopeGuard([&painter] { painter.restore(); });
}

/// Multiples of a power of two, as sizes in models are, at least `spacing` apart on screen.
std::vector<int64_t> indexTicks(double first, double last, double cellSize, double spacing) {
  const auto step = static_cast<int64_t>(std::exp2(std::max(0.0, std::ceil(std::log2(spacing / cellSize)))));
  std::vector<int64_t> ticks;
  for (auto tick = static_cast<int64_t>(first) / step * step; static_cast<double>(tick) + 0.5 < last; tick += step) {
    if (static_cast<double>(tick) + 0.5 >= first) ticks.push_back(tick);
  }
  return ticks;
}

double roundStep(double least) {
  const double unit = std::pow(10.0, std::floor(std::log10(least)));
  return unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
}

}  // namespace

QImage colouredImage(const Heatmap& picture, const ColourScale& scale) {
  QImage image(static_cast<int>(picture.columns.pixels), static_cast<int>(picture.rows.pixels), QImage::Format_RGB32);
  std::ranges::transform(picture.pixels, reinterpret_cast<QRgb*>(image.bits()),
                         [&](double pixel) { return scale.colourOf(pixel); });
  return image;
}

void MatrixPainter::drawImage(const MatrixFrame& frame, const QImage& image) {
  const QRectF whole = viewport_.toWidget(frame.region);
  const QRectF shown = whole & viewport_.area;
  const QTransform toImage = QTransform::fromScale(image.width() / whole.width(), image.height() / whole.height());
  if (!shown.isEmpty()) painter_.drawImage(shown, image, toImage.mapRect(shown.translated(-whole.topLeft())));
}

void MatrixPainter::drawDetails(const MatrixFrame& frame, const ColourScale& scale) {
  const auto clip = clipTo(painter_, viewport_.area);
  if (!frame.exact.empty() && frame.showsSingleElements()) drawValues(frame, scale);
  for (const int64_t pixel : frame.rare) {
    const QRectF cell = viewport_.toWidget(frame.picture.boxOf(pixel));
    if (std::min(cell.width(), cell.height()) < 8) drawRing(cell.center(), scale.colourOf(frame.picture.pixels[pixel]));
  }
}

void MatrixPainter::drawValues(const MatrixFrame& frame, const ColourScale& scale) {
  const QFontMetricsF metrics(painter_.font());
  const QSizeF cell = viewport_.cellSize();
  if (cell.height() < metrics.height() || cell.width() < metrics.horizontalAdvance("−0.00888") + 2) return;
  for (int64_t i = 0; i < frame.region.count(); ++i) {
    const QRectF area = viewport_.toWidget(frame.picture.boxOf(i));
    const DTypeKind kind = info(frame.dtype).kind;
    const auto value =
        static_cast<double>(kind == DTypeKind::Complex ? std::abs(frame.exact[i]) : frame.exact[i].real());
    const auto fits = [&](const QString& text) { return metrics.horizontalAdvance(text) + 6 <= area.width(); };
    QString text = kind == DTypeKind::Integer ? elementText(frame.exact[i], frame.dtype) : valueText(value, 4);
    for (int digits = 3; digits > 1 && !fits(text); --digits) text = valueText(value, digits);
    // A number cut off by the edge would read as another.
    if (!viewport_.area.adjusted(0, -3, 0, 3).contains(metrics.boundingRect(area, Qt::AlignCenter, text))) continue;
    painter_.setPen(inkOn(scale.colourOf(frame.picture.pixels[i])));
    painter_.drawText(area, Qt::AlignCenter, text);
  }
}

void MatrixPainter::drawRing(QPointF centre, const QColor& colour) {
  painter_.setRenderHint(QPainter::Antialiasing);
  painter_.setBrush(Qt::NoBrush);
  for (const QPen& pen : {QPen(colours().card, 6), QPen(colour, 2.2)}) {
    painter_.setPen(pen);
    painter_.drawEllipse(centre, 10, 10);
  }
}

void MatrixPainter::drawLegend(const MatrixFrame& frame, ColourRange range) {
  const int lineHeight = painter_.fontMetrics().height();
  QRectF bar(viewport_.area.right() + 6, viewport_.area.top(), 9, viewport_.area.height());
  const auto addSwatch = [&](QRgb colour, const QString& caption) {
    const QRectF line(bar.left(), bar.bottom() - lineHeight, 80, lineHeight);
    painter_.fillRect(QRectF(line.left(), line.center().y() - 4.5, 9, 9), colour);
    painter_.setPen(colours().muted);
    painter_.drawText(line.adjusted(14, 0, 0, 0), Qt::AlignVCenter, caption);
    bar.setBottom(line.top() - 5);
  };
  if (frame.hasInfinity) addSwatch(ColourScale::kInfinity, "Inf");
  if (frame.hasNaN) addSwatch(ColourScale::kNaN, "NaN");
  const auto caption = [&](double value) {
    return frame.reduction == Reduction::NonZeroShare ? displayText(formatShare(value)) : valueText(value);
  };
  ColourScale(range).drawBar(painter_, bar, caption(range.low), caption(range.high));
}

void MatrixPainter::drawLine(const MatrixFrame& frame, ColourRange range, const QColor& colour) {
  const QRectF& area = viewport_.area;
  const double spread = range.high - range.low;
  const double margin = spread > 0 ? spread * 0.08 : std::max(0.5, std::abs(range.low) * 0.1);
  const double height = spread + 2 * margin;
  if (!std::isfinite(height)) return;
  const auto yOf = [&](double value) { return area.bottom() - (value - range.low + margin) / height * area.height(); };
  // At most half the height once it is rounded up, since one tick alone gives no scale.
  const double step = roundStep(height * std::min(0.2, 24 / area.height()));
  const double firstTick = std::ceil((range.low - margin) / step);
  for (int i = 0; i < 50 && (firstTick + i) * step < range.high + margin; ++i) {
    const double tick = (firstTick + i) * step;
    painter_.setPen(colours().border);
    painter_.drawLine(QLineF(area.left(), std::round(yOf(tick)), area.right(), std::round(yOf(tick))));
    drawLeftLabel(yOf(tick), valueText(tick + 0.0, 5));
  }

  const auto clip = clipTo(painter_, area);
  painter_.setRenderHint(QPainter::Antialiasing);
  // Separate segments, since one long jagged path is very slow to smooth.
  QList<QLineF> segments;
  QList<QPointF> points;
  for (int64_t i = 0; i < frame.picture.columns.pixels; ++i) {
    const double x = viewport_.toWidget(frame.picture.boxOf(i)).center().x();
    const double highest = frame.picture.pixels[i];
    if (!std::isfinite(highest)) {
      painter_.fillRect(QRectF(x - 1, area.top(), 2, area.height()), ColourScale(range).colourOf(highest));
      continue;
    }
    const QPointF top(x, yOf(highest));
    const QPointF bottom(x, yOf(frame.minima.pixels[i]));
    if (i > 0 && std::isfinite(frame.picture.pixels[i - 1])) {
      segments << QLineF(points.back(), {x, std::clamp(points.back().y(), top.y(), bottom.y())});
    }
    if (top != bottom) segments << QLineF(top, bottom);
    points << (top + bottom) / 2;
  }
  painter_.setPen(QPen(colour, 1.2));
  painter_.drawLines(segments);
  painter_.setPen(QPen(colour, viewport_.cellSize().width() > 7 ? 5 : 1.2, Qt::SolidLine, Qt::RoundCap));
  painter_.drawPoints(points.data(), static_cast<int>(points.size()));
}

void MatrixPainter::drawPick(const Shape& element, bool isLine) {
  const auto clip = clipTo(painter_, viewport_.area);
  QRectF cell = viewport_.toWidget(Box{element, {1, 1}});
  if (isLine) {
    painter_.setPen(QPen(colours().text, 1, Qt::DashLine));
    return painter_.drawLine(QLineF(cell.center().x(), cell.top(), cell.center().x(), cell.bottom()));
  }
  const QPointF centre = cell.center();
  cell.setSize(cell.size().expandedTo({9, 9}));
  cell.moveCenter(centre);
  painter_.setBrush(Qt::NoBrush);
  for (const QPen& pen : {QPen(colours().card, 4), QPen(colours().text, 2)}) {
    painter_.setPen(pen);
    painter_.drawRect(cell);
  }
}

void MatrixPainter::drawLeftLabel(double y, const QString& text) {
  const QFontMetrics metrics = painter_.fontMetrics();
  const double top = std::max(0.0, y - metrics.height() / 2.0);
  const int width = static_cast<int>(viewport_.area.left()) - 6;
  painter_.setPen(colours().muted);
  painter_.drawText(QRectF(0, top, width, metrics.height()), Qt::AlignRight,
                    metrics.elidedText(text, Qt::ElideRight, width + 1));
}

void MatrixPainter::drawRowAxis(const RowLabels& labels) {
  const double cellHeight = viewport_.cellSize().height();
  const double lineHeight = painter_.fontMetrics().height();
  const double spacing = cellHeight >= lineHeight ? lineHeight : 2.6 * lineHeight;
  for (const int64_t row : indexTicks(viewport_.visible.top(), viewport_.visible.bottom(), cellHeight, spacing)) {
    const QString label = labels ? labels(row) : QString();
    drawLeftLabel(viewport_.toWidget(QPointF(0, static_cast<double>(row) + 0.5)).y(),
                  QString::number(row) + (label.isEmpty() ? "" : " " + label));
  }
}

void MatrixPainter::drawColumnAxis() {
  const QRectF& visible = viewport_.visible;
  const int width = painter_.fontMetrics().horizontalAdvance(QString::number(std::llround(visible.right()))) + 24;
  painter_.setPen(colours().muted);
  for (const int64_t column : indexTicks(visible.left(), visible.right(), viewport_.cellSize().width(), width)) {
    const double x = viewport_.toWidget(QPointF(static_cast<double>(column) + 0.5, 0)).x();
    painter_.drawText(QRectF(x - width / 2.0, viewport_.area.bottom() + 3, width, 40), Qt::AlignHCenter,
                      QString::number(column));
  }
}

}  // namespace weighbridge::ui
