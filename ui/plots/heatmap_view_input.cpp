#include <QApplication>
#include <QClipboard>
#include <QMouseEvent>
#include <cmath>

#include "ui/plots/heatmap_view.h"

namespace weighbridge::ui {

void HeatmapView::wheelEvent(QWheelEvent* event) {
  if (!hasElements()) return event->ignore();
  const QPointF at = viewport_.toElements(event->position());
  QPointF fixed(std::clamp(at.x(), viewport_.visible.left(), viewport_.visible.right()),
                std::clamp(at.y(), viewport_.visible.top(), viewport_.visible.bottom()));
  // Zooming inside a ring holds on to what it marks, which would otherwise drift out of view.
  for (const int64_t pixel : frame_ ? frame_->rare : std::vector<int64_t>()) {
    const QPointF ring = viewport_.toWidget(frame_->picture.boxOf(pixel)).center();
    if (QLineF(ring, event->position()).length() < 14) fixed = viewport_.toElements(ring);
  }
  zoom(std::pow(1.5, event->angleDelta().y() / 120.0), fixed);
}

void HeatmapView::mousePressEvent(QMouseEvent* event) {
  if (matrix_ && !message_.isEmpty()) readSoon();
  pressedAt_ = event->position();
  grabbedElement_ = viewport_.toElements(pressedAt_);
}

void HeatmapView::mouseMoveEvent(QMouseEvent* event) {
  if (!hasElements()) return;
  pointer_ = viewport_.area.contains(event->position()) ? std::optional(event->position()) : std::nullopt;
  if (event->buttons() & Qt::LeftButton) {
    isDragging_ = isDragging_ || (event->position() - pressedAt_).manhattanLength() > 4;
    const QPointF shift = grabbedElement_ - viewport_.toElements(event->position());
    if (isDragging_) setVisiblePart(viewport_.confined(viewport_.visible.translated(shift)));
  }
  setCursor(isDragging_ ? Qt::ClosedHandCursor : pointer_ ? Qt::CrossCursor : Qt::ArrowCursor);
  emit readoutChanged(readout());
}

void HeatmapView::mouseReleaseEvent(QMouseEvent* event) {
  if (std::exchange(isDragging_, false) || event->button() != Qt::LeftButton || !hasElements()) return;
  if (!viewport_.area.contains(event->position())) return;
  const Shape element = viewport_.elementAt(event->position());
  pick(plane_.indexOf(element[0], element[1]));
}

void HeatmapView::mouseDoubleClickEvent(QMouseEvent* event) {
  // The release that follows is no click of its own.
  isDragging_ = true;
  mousePressEvent(event);
  if (!hasElements() || !frame_ || !viewport_.area.contains(event->position())) return;
  const Shape element = viewport_.elementAt(event->position());
  if (!frame_->holds(element)) return;
  Box target = frame_->picture.boxOf(frame_->pixelOver(element));
  for (const int64_t pixel : frame_->rare) {
    const Box ringed = frame_->picture.boxOf(pixel);
    if (QLineF(viewport_.toWidget(ringed).center(), event->position()).length() < 10) target = ringed;
  }
  picking_.start(
      {}, [matrix = matrix_, target](Progress& progress) { return locateLargest(*matrix, target, progress); },
      [this](const Shape& found) {
        pointer_.reset();
        picked_.reset();
        goTo(plane_.indexOf(found[0], found[1]));
      });
}

void HeatmapView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  emit readoutChanged(readout());
}

void HeatmapView::keyPressEvent(QKeyEvent* event) {
  if (!hasElements()) return event->ignore();
  const int key = event->key();
  pointer_.reset();
  if (event == QKeySequence::Copy && picked_ && pickedValue_) {
    QApplication::clipboard()->setText(QString::fromStdString(formatElement(*pickedValue_, tensor_->dtype())));
  } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
    const bool seesPick = picked_ && viewport_.visible.contains(centreOf(*picked_));
    zoom(key == Qt::Key_Minus ? 0.5 : 2, seesPick ? centreOf(*picked_) : viewport_.visible.center());
  } else if (key == Qt::Key_Home || key == Qt::Key_0) {
    fit();
  } else if (key >= Qt::Key_Left && key <= Qt::Key_Down) {
    // One element at a time, or a few pixels where elements are smaller than that.
    const QSizeF step = viewport_.cellSize().expandedTo({6, 6});
    const QPointF move(((key == Qt::Key_Right) - (key == Qt::Key_Left)) * step.width(),
                       ((key == Qt::Key_Down) - (key == Qt::Key_Up)) * step.height());
    const Shape element =
        viewport_.elementAt(picked_ ? viewport_.toWidget(centreOf(*picked_)) + move : viewport_.area.center());
    pick(plane_.indexOf(element[0], element[1]));
  } else {
    event->ignore();
  }
}

}  // namespace weighbridge::ui
