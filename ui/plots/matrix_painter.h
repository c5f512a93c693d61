#pragma once

#include <QImage>
#include <functional>

#include "ui/plots/matrix_frame.h"
#include "ui/plots/matrix_viewport.h"

namespace weighbridge::ui {

/// The text that goes with a row, such as its token; empty if it has none.
using RowLabels = std::function<QString(int64_t row)>;

QImage colouredImage(const Heatmap& picture, const ColourScale& scale);

/// Draws the parts of a heatmap or a line plot. What lies inside the axes is clipped to them.
class MatrixPainter {
 public:
  MatrixPainter(QPainter& painter, const MatrixViewport& viewport) : painter_(painter), viewport_(viewport) {}

  void drawImage(const MatrixFrame& frame, const QImage& image);
  /// Printed values where cells are large, and rings around rare pixels where they are small.
  void drawDetails(const MatrixFrame& frame, const ColourScale& scale);
  void drawLegend(const MatrixFrame& frame, ColourRange range);
  /// With its value axis.
  void drawLine(const MatrixFrame& frame, ColourRange range, const QColor& colour);
  void drawPick(const Shape& element, bool isLine);
  void drawRowAxis(const RowLabels& labels);
  void drawColumnAxis();

 private:
  void drawValues(const MatrixFrame& frame, const ColourScale& scale);
  void drawRing(QPointF centre, const QColor& colour);
  void drawLeftLabel(double y, const QString& text);

  QPainter& painter_;
  const MatrixViewport& viewport_;
};

}  // namespace weighbridge::ui
