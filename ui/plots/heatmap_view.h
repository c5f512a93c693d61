#pragma once

#include <QPointer>
#include <QTimer>
#include <QWidget>

#include "core/analysis/matrix.h"
#include "ui/jobs/job.h"
#include "ui/plots/matrix_painter.h"
#include "ui/widgets/theme.h"

namespace weighbridge::ui {

/// Two axes of any tensor as a picture in which each pixel stands for all its elements; a single row is a line plot.
/// It pans and zooms down to printed values, and reads only while it is visible.
class HeatmapView : public QWidget {
  Q_OBJECT
 public:
  HeatmapView();

  /// Shows the whole of the default plane. Null shows nothing.
  void setTensor(TensorPtr tensor);
  const TensorPtr& tensor() const { return tensor_; }
  void setPlane(const Plane& plane);
  const Plane& plane() const { return plane_; }
  void setReduction(Reduction reduction);
  void setRowLabels(RowLabels labels);
  void setLineTone(Tone tone) { lineTone_ = tone; }
  bool isLinePlot() const { return viewport_.matrix.height() == 1; }

  /// Without one, the range fits the picture shown.
  void setColourRange(std::optional<ColourRange> range);
  ColourRange colourRange() const;

  void fit();
  /// Picks the element, by its index in the tensor, and zooms in to its value.
  void goTo(const Shape& index);
  /// Picks it and brings it into view, at the same zoom.
  void pick(const Shape& index);
  const std::optional<Shape>& picked() const { return picked_; }

  /// From now on the two pan, zoom, pick and change plane together, whenever their tensors have one shape.
  void linkTo(HeatmapView* other);
  /// From now on both use the wider of their fitted ranges.
  void shareColoursWith(HeatmapView* other);

  /// One line about what is under the pointer, or else what is picked.
  QString readout() const;
  const MatrixViewport& viewport() const { return viewport_; }
  /// Null until something has been read. It lags behind the viewport while `isBusy`.
  const MatrixFrame* frame() const { return frame_.get(); }
  bool isBusy() const { return delay_.isActive() || reading_.isRunning() || picking_.isRunning(); }

 signals:
  /// The plane, the visible part or the picked element.
  void viewChanged();
  void colourRangeChanged();
  void readoutChanged(const QString& text);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  bool hasElements() const { return matrix_ && message_.isEmpty(); }
  void layOut();
  void setVisiblePart(const QRectF& part);
  void zoom(double factor, QPointF fixedElement);
  QSizeF largestCell() const;
  QPointF centreOf(const Shape& index) const;
  void follow(HeatmapView& leader);
  void readSoon();
  void read();
  void recolour();
  QString describeElement(const Shape& index, const QString& value) const;
  QString describePixel(const Shape& element) const;

  TensorPtr tensor_;
  Plane plane_;
  TensorPtr matrix_;
  Reduction reduction_ = Reduction::LargestMagnitude;
  RowLabels rowLabels_;
  Tone lineTone_ = Tone::Accent;
  MatrixViewport viewport_;
  std::optional<ColourRange> chosenRange_;
  /// Itself among them.
  QList<QPointer<HeatmapView>> colourPartners_{this};
  std::shared_ptr<const MatrixFrame> frame_;
  QImage image_;
  /// The whole matrix, which fills in around the frame during a pan.
  std::shared_ptr<const MatrixFrame> overview_;
  QImage overviewImage_;
  QString message_;
  bool isStale_ = false;
  bool isFollowing_ = false;
  std::optional<Shape> picked_;
  std::optional<ExactValue> pickedValue_;
  std::optional<QPointF> pointer_;
  QPointF pressedAt_;
  QPointF grabbedElement_;
  bool isDragging_ = false;
  QTimer delay_;
  Job reading_;
  Job picking_;
};

}  // namespace weighbridge::ui
