#include "ui/plots/layer_map.h"

#include <QMouseEvent>
#include <QToolTip>
#include <cmath>
#include <span>

#include "core/base/text.h"
#include "ui/plots/plot_saving.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

namespace weighbridge::ui {
namespace {

constexpr int kLowestRow = 3;

QString stackCaption(std::string_view stack) {
  return displayText(stack.substr(0, stack.size() - !stack.empty()));
}

}  // namespace

LayerMap::LayerMap() : format_([](double value) { return valueText(value); }) {
  setObjectName("layerMap");
  setAccessibleName(tr("Layer map"));
  setFocusPolicy(Qt::TabFocus);
  setMouseTracking(true);
  offerSaving(this);
}

void LayerMap::setCells(std::shared_ptr<const LayerGrid> grid, std::vector<MapCell> cells) {
  cells_ = std::move(cells);
  update();
  if (grid == grid_) return;
  grid_ = std::move(grid);
  current_ = -1;
  if (cells_.empty()) return setFixedHeight(0);
  const QFontMetrics metrics(smallFont(font()));
  const int rows = static_cast<int>(grid_->rows.size());
  labelWidth_ = 0;
  for (const LayerGrid::Row& row : grid_->rows) {
    labelWidth_ = std::max(labelWidth_, metrics.horizontalAdvance(displayText(row.label)) + 9);
  }
  const int roomyRow =
      std::max(std::clamp(210 / rows, metrics.height(), metrics.height() + 10), 3 * metrics.height() / rows);
  const bool hasStacks = grid_->columns.front().stack != grid_->columns.back().stack;
  marginHeight_ = (hasStacks ? 2 : 1) * (metrics.height() + 2) + 4;
  setMinimumHeight(rows * (keepsFullHeight_ ? roomyRow : kLowestRow) + marginHeight_);
  setMaximumHeight(rows * roomyRow + marginHeight_);
  updateGeometry();
}

QSize LayerMap::sizeHint() const {
  return {0, cells_.empty() ? 0 : maximumHeight()};
}

double LayerMap::rowHeight() const {
  // Whole pixels keep the rows even, but low rows cannot spare the remainder.
  const double share = std::max(1.0, (height() - marginHeight_) / static_cast<double>(grid_->rows.size()));
  return share < 3 * kLowestRow ? share : std::floor(share);
}

void LayerMap::setFormat(std::function<QString(double)> format) {
  format_ = std::move(format);
  update();
}

void LayerMap::setScaledByRow(bool byRow) {
  isScaledByRow_ = byRow;
  update();
}

void LayerMap::setCurrent(int name) {
  current_ = -1;
  for (int i = 0; i < std::ssize(cells_); ++i) {
    if (std::ranges::count(grid_->cells[i], name) > 0) current_ = i;
  }
  update();
}

QRectF LayerMap::gridArea() const {
  const int left = std::min(labelWidth_, width() / 3);
  const int legend = QFontMetrics(smallFont(font())).horizontalAdvance("0.000888") + 24;
  return QRectF(left, 2, width() - left - legend, static_cast<int>(grid_->rows.size()) * rowHeight());
}

QRectF LayerMap::areaOf(int cell) const {
  const QRectF area = gridArea();
  const int columns = static_cast<int>(grid_->columns.size());
  const auto edge = [&](int column) { return std::round(area.left() + area.width() * column / columns); };
  const int row = cell / columns;
  const double left = edge(cell % columns);
  const double top = std::round(row * rowHeight());
  return {left, area.top() + top, std::max(1.0, edge(cell % columns + 1) - left),
          std::round((row + 1) * rowHeight()) - top};
}

int LayerMap::cellAt(QPointF point) const {
  if (cells_.empty() || !gridArea().adjusted(0, 0, -0.5, -0.5).contains(point)) return -1;
  const QPointF offset = point - gridArea().topLeft();
  const int columns = static_cast<int>(grid_->columns.size());
  const int cell = static_cast<int>(offset.y() / rowHeight()) * columns +
                   static_cast<int>(offset.x() / gridArea().width() * columns);
  return cells_[cell].name < 0 ? -1 : cell;
}

QString LayerMap::describe(int cell) const {
  const auto& [stack, layer] = grid_->columns[cell % grid_->columns.size()];
  const std::string& part = grid_->rows[cell / grid_->columns.size()].part;
  const auto& [state, value, name] = cells_[cell];
  const QStringList states{tr("No value"), tr("Unchanged"), tr("Not read yet"),
                           std::isfinite(value) ? format_(value) : valueText(value), tr("Cannot be read")};
  const qsizetype sharing = std::ssize(grid_->cells[cell]);
  return displayText(fmt::format("{}{}{}{}", stack, layer, part.empty() ? "" : ".", part)) + "\n" +
         states[static_cast<int>(state)] + (sharing > 1 ? tr(", the largest of %1").arg(sharing) : QString());
}

void LayerMap::drawCells(QPainter& painter) const {
  const ColourScale scale({0, 1});
  const size_t columns = grid_->columns.size();
  const CellSpread whole(cells_);
  for (size_t row = 0; row < grid_->rows.size(); ++row) {
    const CellSpread spread = isScaledByRow_ ? CellSpread(std::span(cells_).subspan(row * columns, columns)) : whole;
    for (size_t i = row * columns; i < (row + 1) * columns; ++i) {
      const MapCell& cell = cells_[i];
      if (cell.name < 0) continue;
      QRectF area = areaOf(static_cast<int>(i));
      area.adjust(0, 0, area.width() > 3 ? -1 : 0, rowHeight() > 6 ? -1 : 0);
      const bool isMeasured = cell.state == MapCell::State::Measured;
      const QColor blank = cell.state == MapCell::State::Unchanged ? colours().border : colours().hover;
      painter.fillRect(area, isMeasured ? QColor(scale.colourOf(spread.placeOf(cell.value))) : blank);
      if (cell.state == MapCell::State::Unreadable) painter.fillRect(area, QBrush(colours().error, Qt::BDiagPattern));
      painter.setPen(Qt::black);
      if (isMeasured && !std::isfinite(cell.value)) painter.drawText(area, Qt::AlignCenter, "!");
    }
  }
  if (whole.low > whole.high) return;
  const QRectF bar(gridArea().right() + 8, gridArea().top(), 9, std::min(gridArea().height() - 1, 260.0));
  scale.drawBar(painter, bar, isScaledByRow_ ? tr("least") : format_(whole.low),
                isScaledByRow_ ? tr("most") : format_(whole.high));
  if (!isScaledByRow_ && whole.isLogarithmic) painter.drawText(bar.adjusted(14, 0, 60, 0), Qt::AlignVCenter, tr("log"));
}

void LayerMap::drawRowLabels(QPainter& painter) const {
  const QFontMetrics metrics = painter.fontMetrics();
  const int columns = static_cast<int>(grid_->columns.size());
  // Rows lower than the text take turns, in step with the current row so that it always has its label.
  const int step = static_cast<int>(std::ceil(metrics.ascent() / rowHeight()));
  const int currentRow = current_ < 0 ? -1 : current_ / columns;
  for (int row = currentRow < 0 ? step / 2 : currentRow % step; row < std::ssize(grid_->rows); row += step) {
    QRectF label(0, 0, gridArea().left() - 7, metrics.height());
    label.moveTop(std::max(-3.0, areaOf(row * columns).center().y() - label.height() / 2 - 0.5));
    painter.setPen(row == currentRow ? colours().text : colours().muted);
    painter.drawText(
        label, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
        metrics.elidedText(displayText(grid_->rows[row].label), Qt::ElideLeft, static_cast<int>(label.width()) + 1));
    if (step > 1)
      painter.fillRect(QRectF(label.right() + 2, areaOf(row * columns).center().y(), 4, 1), colours().faint);
  }
}

void LayerMap::drawColumnLabels(QPainter& painter) const {
  const QFontMetrics metrics = painter.fontMetrics();
  const std::vector<LayerGrid::Column>& columns = grid_->columns;
  const double top = gridArea().bottom() + 2;
  const int room = metrics.horizontalAdvance(QString::number(columns.back().layer)) + 5;
  const int step = static_cast<int>(std::ceil(room * static_cast<double>(columns.size()) / gridArea().width()));
  const bool hasStacks = columns.front().stack != columns.back().stack;
  painter.setPen(colours().muted);
  for (int i = 0, first = 0; i < std::ssize(columns); ++i) {
    if (i % std::max(step, 1) == 0) {
      painter.drawText(QRectF(areaOf(i).center().x() - 40, top, 80, 40), Qt::AlignHCenter,
                       QString::number(columns[i].layer));
    }
    if (!hasStacks || (i + 1 < std::ssize(columns) && columns[i + 1].stack == columns[i].stack)) continue;
    const QRectF span(QPointF(areaOf(std::exchange(first, i + 1)).left() + 2, top + metrics.height() + 1),
                      QPointF(areaOf(i).right() - 3, height()));
    painter.fillRect(QRectF(span.topLeft(), QSizeF(span.width(), 1)), colours().faint);
    painter.drawText(span, Qt::AlignCenter,
                     metrics.elidedText(stackCaption(columns[i].stack), Qt::ElideLeft, static_cast<int>(span.width())));
  }
}

void LayerMap::paintEvent(QPaintEvent* /*event*/) {
  if (cells_.empty()) return;
  QPainter painter(this);
  painter.setFont(smallFont(font()));
  drawCells(painter);
  drawRowLabels(painter);
  drawColumnLabels(painter);
  if (current_ < 0) return;
  painter.setPen(QPen(colours().text, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  painter.drawRect(areaOf(current_).adjusted(0, 0, -1, -1));
}

void LayerMap::mouseMoveEvent(QMouseEvent* event) {
  const int cell = cellAt(event->position());
  setCursor(cell < 0 ? Qt::ArrowCursor : Qt::PointingHandCursor);
  QToolTip::showText(event->globalPosition().toPoint(), cell < 0 ? QString() : plainTooltip(describe(cell)), this);
}

void LayerMap::mouseReleaseEvent(QMouseEvent* event) {
  const int cell = cellAt(event->position());
  if (cell >= 0 && event->button() == Qt::LeftButton) emit activated(cells_[cell].name);
}

void LayerMap::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if ((key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) && current_ >= 0) {
    if (cells_[current_].name >= 0) emit activated(cells_[current_].name);
    return;
  }
  if (key < Qt::Key_Left || key > Qt::Key_Down || cells_.empty()) return event->ignore();
  const int columns = static_cast<int>(grid_->columns.size());
  const int next = current_ + (key == Qt::Key_Right) - (key == Qt::Key_Left) +
                   columns * ((key == Qt::Key_Down) - (key == Qt::Key_Up));
  current_ = current_ < 0 ? 0 : next >= 0 && next < std::ssize(cells_) ? next : current_;
  setAccessibleDescription(describe(current_));
  QToolTip::showText(mapToGlobal(areaOf(current_).bottomRight().toPoint()), plainTooltip(describe(current_)), this);
  update();
}

bool LayerMap::event(QEvent* event) {
  // The tooltip follows the pointer without delay, so Qt's own must not take it away.
  return event->type() == QEvent::ToolTip || QWidget::event(event);
}

}  // namespace weighbridge::ui
