#include "ui/plots/matrix_viewport.h"

#include <algorithm>
#include <cmath>

namespace weighbridge::ui {

QPointF MatrixViewport::toElements(QPointF point) const {
  point -= area.topLeft();
  return visible.topLeft() + QPointF(point.x() / cellSize().width(), point.y() / cellSize().height());
}

QPointF MatrixViewport::toWidget(QPointF point) const {
  point -= visible.topLeft();
  return area.topLeft() + QPointF(point.x() * cellSize().width(), point.y() * cellSize().height());
}

QRectF MatrixViewport::toWidget(const Box& box) const {
  const QRectF elements(box.start[1], box.start[0], box.extent[1], box.extent[0]);
  return {toWidget(elements.topLeft()), toWidget(elements.bottomRight())};
}

Box MatrixViewport::visibleBox() const {
  const auto top = static_cast<int64_t>(visible.top());
  const auto left = static_cast<int64_t>(visible.left());
  const auto end = [](double edge, double size) { return static_cast<int64_t>(std::min(std::ceil(edge), size)); };
  return {{top, left}, {end(visible.bottom(), matrix.height()) - top, end(visible.right(), matrix.width()) - left}};
}

Shape MatrixViewport::elementAt(QPointF point) const {
  const QPointF at = toElements(point);
  return {static_cast<int64_t>(std::clamp(at.y(), 0.0, matrix.height() - 1)),
          static_cast<int64_t>(std::clamp(at.x(), 0.0, matrix.width() - 1))};
}

QRectF MatrixViewport::zoomed(double factor, QPointF fixedElement, QSizeF largestCell) const {
  const QSizeF smallest(area.width() / largestCell.width(), area.height() / largestCell.height());
  const QSizeF size = (visible.size() / factor).expandedTo(smallest).boundedTo(matrix);
  const QPointF offset = fixedElement - visible.topLeft();
  const QPointF scaled(offset.x() * size.width() / visible.width(), offset.y() * size.height() / visible.height());
  return confined({fixedElement - scaled, size});
}

QRectF MatrixViewport::centredOn(QPointF element, QSizeF size) const {
  QRectF part({}, size.boundedTo(matrix));
  part.moveCenter(element);
  return confined(part);
}

QRectF MatrixViewport::confined(QRectF part) const {
  const QSizeF size = part.size().boundedTo(matrix);
  return {{std::clamp(part.left(), 0.0, matrix.width() - size.width()),
           std::clamp(part.top(), 0.0, matrix.height() - size.height())},
          size};
}

}  // namespace weighbridge::ui
