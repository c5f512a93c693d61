#pragma once

#include <QRectF>

#include "core/tensor/shape.h"

namespace weighbridge::ui {

/// Which part of a matrix is shown where. In element coordinates x is the column and y the row.
struct MatrixViewport {
  QSizeF matrix;
  /// In element coordinates.
  QRectF visible;
  /// In the widget's.
  QRectF area;

  QRectF whole() const { return {{}, matrix}; }
  QSizeF cellSize() const { return {area.width() / visible.width(), area.height() / visible.height()}; }
  QPointF toElements(QPointF point) const;
  QPointF toWidget(QPointF point) const;
  QRectF toWidget(const Box& box) const;
  /// Every element that is at least partly visible.
  Box visibleBox() const;
  /// The row and column under a point of the widget, or the nearest.
  Shape elementAt(QPointF point) const;

  /// The part to show instead, kept inside the matrix. Zooming in stops at cells of `largestCell`.
  QRectF zoomed(double factor, QPointF fixedElement, QSizeF largestCell) const;
  QRectF centredOn(QPointF element, QSizeF size) const;
  QRectF confined(QRectF part) const;
};

}  // namespace weighbridge::ui
