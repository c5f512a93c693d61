#pragma once

#include <QWidget>
#include <functional>

#include "ui/plots/colour_scale.h"
#include "ui/plots/map_cells.h"

namespace weighbridge::ui {

/// Layers across, the parts of a layer down, and a colour for a value that the caller supplies.
class LayerMap : public QWidget {
  Q_OBJECT
 public:
  LayerMap();

  /// The map asks for the height its rows need, and with less labels only some. A null grid shows nothing.
  void setCells(std::shared_ptr<const LayerGrid> grid, std::vector<MapCell> cells);
  /// On a page that scrolls, where it need not give way.
  void keepFullHeight() { keepsFullHeight_ = true; }
  /// Spells values for the legend and tooltips.
  void setFormat(std::function<QString(double)> format);
  /// Whether each row has a colour range of its own.
  void setScaledByRow(bool byRow);
  /// Outlines the cell that holds this name; -1 for none.
  void setCurrent(int name);

  const std::vector<MapCell>& cells() const { return cells_; }
  QRectF areaOf(int cell) const;
  QSize sizeHint() const override;

 signals:
  /// A cell was clicked, or Enter pressed on it.
  void activated(int name);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool event(QEvent* event) override;

 private:
  double rowHeight() const;
  QRectF gridArea() const;
  int cellAt(QPointF point) const;
  QString describe(int cell) const;
  void drawCells(QPainter& painter) const;
  void drawRowLabels(QPainter& painter) const;
  void drawColumnLabels(QPainter& painter) const;

  std::shared_ptr<const LayerGrid> grid_;
  std::vector<MapCell> cells_;
  std::function<QString(double)> format_;
  bool isScaledByRow_ = false;
  bool keepsFullHeight_ = false;
  int current_ = -1;
  int labelWidth_ = 0;
  /// What the rows leave for the captions of the columns.
  int marginHeight_ = 0;
};

}  // namespace weighbridge::ui
