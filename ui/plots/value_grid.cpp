#include "ui/plots/value_grid.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>
#include <cmath>

#include "core/base/text.h"
#include "ui/widgets/cell_delegate.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

QString widestValueOf(DType dtype) {
  const bool isWide = info(dtype).kind != DTypeKind::Block && info(dtype).blockBytes >= 8 && dtype != DType::C64;
  if (info(dtype).kind == DTypeKind::Integer) return QString(info(dtype).blockBytes * 5 / 2 + 3, '8');
  const QString real = isWide ? "−0.00088888888888888888" : "−0.000888888888";
  return info(dtype).kind == DTypeKind::Complex ? real + real : real;
}

Tone toneOfElement(const ExactValue& value) {
  if (std::isnan(value.real()) || std::isnan(value.imag())) return Tone::Error;
  return std::isinf(std::abs(value)) ? Tone::Warning : value == ExactValue() ? Tone::Muted : Tone::Normal;
}

}  // namespace

ValueGrid::ValueGrid() {
  setObjectName("valueGrid");
  setAccessibleName(tr("Values"));
  setFrameShape(NoFrame);
  setFocusPolicy(Qt::StrongFocus);
}

void ValueGrid::setTensor(TensorPtr tensor, const Plane& plane) {
  if (tensor == tensor_ && plane == plane_) return;
  tensor_ = std::move(tensor);
  plane_ = plane;
  message_ = tensor_ ? displayText(whyNoValues(*tensor_)) : QString();
  if (tensor_ && message_.isEmpty() && tensor_->count() == 0) message_ = tr("There are no elements.");
  matrix_ = tensor_ && message_.isEmpty() ? matrixOf(tensor_, plane) : nullptr;
  const Place sizes = matrix_ ? Place{matrix_->shape()[0], matrix_->shape()[1]} : Place{};
  if (std::exchange(sizes_, sizes) != sizes) corner_ = current_ = anchor_ = {};
  values_.clear();
  reading_.abandon();
  layOut();
}

void ValueGrid::follow(HeatmapView* view) {
  connect(view, &HeatmapView::viewChanged, this, [this, view] {
    // A vector reads best down the page.
    const bool isVector = view->tensor() && view->tensor()->rank() == 1;
    setTensor(view->tensor(), isVector ? Plane{0, -1, {0}} : view->plane());
    if (matrix_ && view->picked() && *view->picked() != current()) goTo(*view->picked());
  });
  connect(this, &ValueGrid::currentChanged, view, &HeatmapView::pick);
}

void ValueGrid::setRowLabels(RowLabels labels) {
  rowLabels_ = std::move(labels);
  layOut();
}

void ValueGrid::goTo(const Shape& index) {
  const Place place{plane_.rowOf(index), plane_.columnOf(index)};
  corner_ = {place[0] - page_[0] / 2, place[1] - page_[1] / 2};
  moveTo(place, false);
}

void ValueGrid::moveTo(Place place, bool extends) {
  if (!matrix_) return;
  for (const int axis : {0, 1}) {
    current_[axis] = std::clamp<int64_t>(place[axis], 0, sizes_[axis] - 1);
    corner_[axis] = std::clamp(corner_[axis], current_[axis] - page_[axis] + 1, current_[axis]);
  }
  if (!extends) anchor_ = current_;
  layOut();
  describeCurrent();
  emit currentChanged(current());
}

void ValueGrid::describeCurrent() {
  const QString value = textAt(current_[0], current_[1]);
  if (!value.isEmpty()) setAccessibleDescription(displayText(formatIndex(current())) + " = " + value);
}

void ValueGrid::selectAll() {
  anchor_ = {sizes_[0] - 1, sizes_[1] - 1};
  moveTo({0, 0}, true);
}

Box ValueGrid::selection() const {
  return {{std::min(anchor_[0], current_[0]), std::min(anchor_[1], current_[1])},
          {std::abs(anchor_[0] - current_[0]) + 1, std::abs(anchor_[1] - current_[1]) + 1}};
}

Box ValueGrid::visibleBox() const {
  return {{corner_[0], corner_[1]},
          {std::min(page_[0] + 1, sizes_[0] - corner_[0]), std::min(page_[1], sizes_[1] - corner_[1])}};
}

void ValueGrid::copy() {
  constexpr int64_t kMostCopied = 1 << 20;
  if (!matrix_) return;
  const Box box = selection();
  if (box.count() > kMostCopied) {
    return emit remarked(tr("At most %1 values can be copied. Select fewer, or save the tensor as .npy.")
                             .arg(displayText(formatExact(kMostCopied))));
  }
  copying_.start(
      tr("Copying values"),
      [matrix = matrix_, box](Progress&) {
        std::string text;
        for (int64_t i = 0; const ExactValue& value : exactValues(*matrix, box)) {
          if (i > 0) text += i % box.extent[1] == 0 ? '\n' : '\t';
          text += formatElement(value, matrix->dtype());
          ++i;
        }
        return QString::fromStdString(text);
      },
      [this, count = box.count()](const QString& text) {
        QApplication::clipboard()->setText(text);
        emit remarked(tr("Copied %1.").arg(displayText(counted(count, "value"))));
      },
      [this](const JobFailure& failure) { emit remarked(failure.message); });
}

void ValueGrid::layOut() {
  const QFontMetrics metrics = fontMetrics();
  cell_ = {metrics.horizontalAdvance(widestValueOf(matrix_ ? matrix_->dtype() : DType::F32)) + 12,
           CellDelegate::rowHeight(metrics)};
  headerWidth_ = metrics.horizontalAdvance(QString::number(sizes_[0])) + 16 + (rowLabels_ ? 7 * metrics.height() : 0);
  page_ = {std::max(1, viewport()->height() / cell_.height() - 1),
           std::max(1, (viewport()->width() - headerWidth_) / cell_.width())};
  // Whole columns only: a number cut off by the edge would read as another.
  if (sizes_[1] > page_[1])
    cell_.setWidth(std::max(1, (viewport()->width() - headerWidth_) / static_cast<int>(page_[1])));
  for (const int axis : {0, 1}) {
    const int64_t last = std::max<int64_t>(0, sizes_[axis] - page_[axis]);
    corner_[axis] = std::clamp<int64_t>(corner_[axis], 0, last);
    QScrollBar* bar = barOf(axis);
    const QSignalBlocker blocker(bar);
    bar->setRange(0, static_cast<int>((last + elementsPerStep(axis) - 1) / elementsPerStep(axis)));
    bar->setPageStep(static_cast<int>(page_[axis]));
    bar->setValue(static_cast<int>(corner_[axis] / elementsPerStep(axis)));
  }
  setVerticalScrollBarPolicy(sizes_[0] > page_[0] ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  setHorizontalScrollBarPolicy(sizes_[1] > page_[1] ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  read();
  viewport()->update();
}

void ValueGrid::read() {
  if (!matrix_ || !isVisible()) return;
  Box box = visibleBox();
  if (valueAt(box.start[0], box.start[1]) &&
      valueAt(box.start[0] + box.extent[0] - 1, box.start[1] + box.extent[1] - 1)) {
    return reading_.abandon();
  }
  // A page to spare on each side, so that scrolling shows no gaps.
  for (const int axis : {0, 1}) {
    box.start[axis] = std::max<int64_t>(0, corner_[axis] - page_[axis]);
    box.extent[axis] = std::min(3 * page_[axis] + 1, sizes_[axis] - box.start[axis]);
  }
  reading_.start(
      {}, [matrix = matrix_, box](Progress&) { return exactValues(*matrix, box); },
      [this, box](std::vector<ExactValue> values) {
        loaded_ = box;
        values_ = std::move(values);
        describeCurrent();
        viewport()->update();
      },
      [this](const JobFailure& failure) {
        message_ = failure.message;
        viewport()->update();
      });
}

const ExactValue* ValueGrid::valueAt(int64_t row, int64_t column) const {
  if (values_.empty()) return nullptr;
  row -= loaded_.start[0];
  column -= loaded_.start[1];
  const bool isLoaded = row >= 0 && row < loaded_.extent[0] && column >= 0 && column < loaded_.extent[1];
  return isLoaded ? &values_[row * loaded_.extent[1] + column] : nullptr;
}

QString ValueGrid::textAt(int64_t row, int64_t column) const {
  const ExactValue* value = valueAt(row, column);
  return value ? elementText(*value, matrix_->dtype()) : QString();
}

QRect ValueGrid::areaOf(int64_t row, int64_t column) const {
  return {QPoint(headerWidth_ + static_cast<int>(column - corner_[1]) * cell_.width(),
                 static_cast<int>(row - corner_[0] + 1) * cell_.height()),
          cell_};
}

ValueGrid::Place ValueGrid::placeAt(QPointF point) const {
  return {corner_[0] + static_cast<int64_t>(std::floor(point.y() / cell_.height())) - 1,
          corner_[1] + static_cast<int64_t>(std::floor((point.x() - headerWidth_) / cell_.width()))};
}

void ValueGrid::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.setPen(colours().muted);
  if (!matrix_ || !message_.isEmpty()) {
    return painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, message_);
  }
  const auto write = [&](const QRect& area, Tone tone, const QString& text, Qt::Alignment side = Qt::AlignRight) {
    painter.setPen(colours().of(tone));
    painter.drawText(area.adjusted(4, 0, -6, 0), static_cast<int>(side | Qt::AlignVCenter),
                     fontMetrics().elidedText(text, Qt::ElideRight, area.width() - 8));
  };
  const Box shown = visibleBox();
  const Box chosen = selection();
  const auto isChosen = [&](int axis, int64_t i) {
    return i >= chosen.start[axis] && i < chosen.start[axis] + chosen.extent[axis];
  };
  for (int64_t row = corner_[0]; row < corner_[0] + shown.extent[0]; ++row) {
    const bool hasLabels = rowLabels_ && plane_.rowAxis == 0;
    write({0, areaOf(row, corner_[1]).top(), headerWidth_, cell_.height()},
          isChosen(0, row) ? Tone::Accent : Tone::Muted,
          QString::number(row) + (hasLabels ? " " + rowLabels_(row) : ""), hasLabels ? Qt::AlignLeft : Qt::AlignRight);
    for (int64_t column = corner_[1]; column < corner_[1] + shown.extent[1]; ++column) {
      const QRect area = areaOf(row, column);
      if (row == corner_[0] && plane_.columnAxis >= 0) {
        write(area.translated(0, -cell_.height()), isChosen(1, column) ? Tone::Accent : Tone::Muted,
              QString::number(column));
      }
      if (isChosen(0, row) && isChosen(1, column)) painter.fillRect(area, colours().selection);
      if (const ExactValue* value = valueAt(row, column)) write(area, toneOfElement(*value), textAt(row, column));
      painter.setPen(colours().accent);
      if (Place{row, column} == current_) painter.drawRect(area.adjusted(0, 0, -1, -1));
    }
  }
  painter.setPen(colours().border);
  painter.drawLine(0, cell_.height() - 1, viewport()->width(), cell_.height() - 1);
  painter.drawLine(headerWidth_ - 1, 0, headerWidth_ - 1, viewport()->height());
}

void ValueGrid::resizeEvent(QResizeEvent* /*event*/) {
  layOut();
}

void ValueGrid::showEvent(QShowEvent* /*event*/) {
  layOut();
  if (matrix_ && anchor_ == current_ && current_ != Place{}) goTo(current());
}

void ValueGrid::scrollContentsBy(int /*dx*/, int /*dy*/) {
  for (const int axis : {0, 1}) {
    const int64_t step = barOf(axis)->value();
    if (step != corner_[axis] / elementsPerStep(axis)) corner_[axis] = step * elementsPerStep(axis);
  }
  layOut();
}

void ValueGrid::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  Place place = placeAt(event->position());
  const Place corner = corner_;
  const bool isOnHeader = place[0] < corner[0] || place[1] < corner[1];
  if (!isOnHeader) return moveTo(place, event->modifiers() & Qt::ShiftModifier);
  // A header selects its whole row or column, without scrolling.
  for (const int axis : {0, 1}) {
    const bool isWhole = place[axis] < corner[axis];
    anchor_[axis] = isWhole ? sizes_[axis] - 1 : std::min(place[axis], sizes_[axis] - 1);
    if (isWhole) place[axis] = 0;
  }
  moveTo(place, true);
  corner_ = corner;
  layOut();
}

void ValueGrid::mouseMoveEvent(QMouseEvent* event) {
  const bool isInside = event->position().x() >= headerWidth_ && event->position().y() >= cell_.height();
  if ((event->buttons() & Qt::LeftButton) && isInside) moveTo(placeAt(event->position()), true);
}

void ValueGrid::keyPressEvent(QKeyEvent* event) {
  if (event == QKeySequence::Copy) return copy();
  if (event == QKeySequence::SelectAll) return selectAll();
  const bool isFar = event->modifiers() & Qt::ControlModifier;
  const int64_t step = isFar ? kMaxElements : 1;
  const std::map<int, Place> moves{{Qt::Key_Up, {-step, 0}},
                                   {Qt::Key_Down, {step, 0}},
                                   {Qt::Key_Left, {0, -step}},
                                   {Qt::Key_Right, {0, step}},
                                   {Qt::Key_PageUp, {-page_[0], 0}},
                                   {Qt::Key_PageDown, {page_[0], 0}},
                                   {Qt::Key_Home, {isFar ? -step : 0, -kMaxElements}},
                                   {Qt::Key_End, {isFar ? step : 0, kMaxElements}}};
  const auto move = moves.find(event->key());
  if (move == moves.end()) return event->ignore();
  moveTo({current_[0] + move->second[0], current_[1] + move->second[1]}, event->modifiers() & Qt::ShiftModifier);
}

void ValueGrid::contextMenuEvent(QContextMenuEvent* event) {
  QMenu* menu = makeContextMenu(this);
  menu->addAction(tr("Copy"), QKeySequence::Copy, this, &ValueGrid::copy);
  menu->addAction(tr("Select All"), QKeySequence::SelectAll, this, &ValueGrid::selectAll);
  menu->popup(event->globalPos());
}

}  // namespace weighbridge::ui
