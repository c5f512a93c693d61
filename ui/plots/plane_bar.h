#pragma once

#include <QComboBox>
#include <QGridLayout>
#include <QSlider>

#include "ui/plots/heatmap_view.h"
#include "ui/widgets/label.h"

namespace weighbridge::ui {

/// Picks the two axes that a heatmap shows, and slides through the others. Hidden for two axes or fewer.
class PlaneBar : public QWidget {
  Q_OBJECT
 public:
  explicit PlaneBar(HeatmapView* view);

 private:
  struct AxisSlider {
    QWidget* row;
    QSlider* slider;
    Label* position;
  };

  void rebuild();
  void showPlane();
  void chooseAxis(int Plane::* chosen, int Plane::* other, int axis);

  HeatmapView* view_;
  Shape shape_;
  QComboBox* rows_;
  QComboBox* columns_;
  QGridLayout* grid_;
  std::vector<AxisSlider> sliders_;
};

}  // namespace weighbridge::ui
