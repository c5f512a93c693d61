#pragma once

#include <QAbstractScrollArea>
#include <array>

#include "ui/plots/heatmap_view.h"

namespace weighbridge::ui {

/// The exact values of two axes of a tensor, as a table of any size that reads only what is visible.
/// It is no QTableView, whose headers take memory for every row and count in 32 bits.
class ValueGrid : public QAbstractScrollArea {
  Q_OBJECT
 public:
  // QFrame has members of these names.
  using Shape = weighbridge::Shape;
  using Box = weighbridge::Box;

  ValueGrid();

  /// Null shows nothing.
  void setTensor(TensorPtr tensor, const Plane& plane);
  /// From now on shows the heatmap's tensor and plane, and the two pick the same element.
  void follow(HeatmapView* view);
  void setRowLabels(RowLabels labels);
  /// By its index in the tensor, which must lie in the plane.
  void goTo(const Shape& index);
  Shape current() const { return plane_.indexOf(current_[0], current_[1]); }
  /// Puts the selected cells on the clipboard, as tab-separated text.
  void copy();

  /// Empty until the cell has been read.
  QString textAt(int64_t row, int64_t column) const;
  QRect areaOf(int64_t row, int64_t column) const;

 signals:
  void currentChanged(const Shape& index);
  /// What was copied, or why nothing was.
  void remarked(const QString& text);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void scrollContentsBy(int dx, int dy) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  /// A row and a column.
  using Place = std::array<int64_t, 2>;

  QScrollBar* barOf(int axis) const { return axis == 0 ? verticalScrollBar() : horizontalScrollBar(); }
  int64_t elementsPerStep(int axis) const { return sizes_[axis] / INT_MAX + 1; }
  Box selection() const;
  Box visibleBox() const;
  Place placeAt(QPointF point) const;
  const ExactValue* valueAt(int64_t row, int64_t column) const;
  void moveTo(Place place, bool extends);
  /// For screen readers.
  void describeCurrent();
  void selectAll();
  void layOut();
  void read();

  TensorPtr tensor_;
  Plane plane_;
  TensorPtr matrix_;
  RowLabels rowLabels_;
  Place sizes_{};
  Place corner_{};
  /// How many whole cells fit.
  Place page_{1, 1};
  Place current_{};
  Place anchor_{};
  QSize cell_{1, 1};
  int headerWidth_ = 0;
  Box loaded_;
  std::vector<ExactValue> values_;
  QString message_;
  Job reading_;
  Job copying_;
};

}  // namespace weighbridge::ui
