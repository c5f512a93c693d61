#pragma once

#include <QObject>
#include <optional>

#include "ui/plots/colour_scale.h"

class QCustomPlot;

namespace weighbridge::ui {

/// What is drawn over a histogram's bars: captioned quantiles, and two handles that set a colour range.
class HistogramMarks : public QObject {
  Q_OBJECT
 public:
  struct Quantile {
    QString caption;
    double value;
  };

  explicit HistogramMarks(QCustomPlot* plot);

  void setQuantiles(QList<Quantile> quantiles);
  /// Without a range there are no handles.
  void setHandles(std::optional<ColourRange> range);
  const std::optional<ColourRange>& handles() const { return range_; }
  /// In the plot's coordinates. A handle beyond the visible values waits at the edge.
  QPointF gripOf(bool isHigh) const;

 signals:
  /// Around zero the two move as mirror images, unless Shift is held. The [ and ] keys move both.
  void handlesMoved(const ColourRange& range);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  class Layer;

  void drawHandles(QPainter& painter) const;
  void draw(QPainter& painter) const;
  std::optional<bool> handleNear(QPointF point) const;
  void drag(double x, bool mirrors);

  QCustomPlot* plot_;
  QList<Quantile> quantiles_;
  std::optional<ColourRange> range_;
  /// Whether it is the high one.
  std::optional<bool> dragged_;
};

}  // namespace weighbridge::ui
