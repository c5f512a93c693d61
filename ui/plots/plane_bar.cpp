#include "ui/plots/plane_bar.h"

#include "ui/widgets/choices.h"
#include "ui/widgets/controls.h"

namespace weighbridge::ui {

PlaneBar::PlaneBar(HeatmapView* view)
    : view_(view), rows_(new QComboBox), columns_(new QComboBox), grid_(new QGridLayout) {
  rows_->setObjectName("rowAxis");
  describeChoice(rows_, tr("Axis shown as rows"));
  columns_->setObjectName("columnAxis");
  describeChoice(columns_, tr("Axis shown as columns"));
  for (QComboBox* box : {rows_, columns_}) box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  grid_->setHorizontalSpacing(14);
  QHBoxLayout* row = makeRow({rows_, columns_});
  row->addLayout(grid_, 1);
  row->addStretch();
  setLayout(row);
  hide();
  connect(rows_, &QComboBox::activated, this,
          [this](int axis) { chooseAxis(&Plane::rowAxis, &Plane::columnAxis, axis); });
  connect(columns_, &QComboBox::activated, this,
          [this](int axis) { chooseAxis(&Plane::columnAxis, &Plane::rowAxis, axis); });
  connect(view, &HeatmapView::viewChanged, this, &PlaneBar::showPlane);
}

void PlaneBar::rebuild() {
  for (const AxisSlider& old : std::exchange(sliders_, {})) delete old.row;
  rows_->clear();
  columns_->clear();
  for (int axis = 0; axis < std::ssize(shape_); ++axis) {
    rows_->addItem(tr("Rows: axis %1 (%2)").arg(axis).arg(shape_[axis]));
    columns_->addItem(tr("Columns: axis %1 (%2)").arg(axis).arg(shape_[axis]));
    const AxisSlider added{new QWidget(this), new QSlider(Qt::Horizontal), new Label};
    added.slider->setObjectName(QString("axisSlider%1").arg(axis));
    added.slider->setAccessibleName(tr("Position on axis %1").arg(axis));
    added.slider->setMaximum(static_cast<int>(std::min<int64_t>(shape_[axis] - 1, INT_MAX)));
    added.slider->setPageStep(std::max(1, added.slider->maximum() / 10));
    added.position->setMinimumWidth(fontMetrics().horizontalAdvance(QString::number(shape_[axis])) + 2);
    added.row->setLayout(
        makeRow({new Label(tr("Axis %1").arg(axis), TextStyle::Body, Tone::Muted), added.slider, added.position}, 6));
    connect(added.slider, &QSlider::valueChanged, this, [this, axis](int position) {
      Plane plane = view_->plane();
      plane.position[axis] = position;
      view_->setPlane(plane);
    });
    sliders_.push_back(added);
  }
  columns_->addItem(tr("Columns: all other axes"));
}

void PlaneBar::showPlane() {
  const TensorPtr& tensor = view_->tensor();
  const Shape shape = tensor && tensor->rank() > 2 && tensor->count() > 0 ? tensor->shape() : Shape();
  if (std::exchange(shape_, shape) != shape) rebuild();
  setHidden(shape.empty());
  const Plane& plane = view_->plane();
  rows_->setCurrentIndex(plane.rowAxis);
  columns_->setCurrentIndex(plane.flattens.empty() ? plane.columnAxis : columns_->count() - 1);
  for (int axis = 0, shown = 0; axis < std::ssize(sliders_); ++axis) {
    const auto& [row, slider, position] = sliders_[axis];
    const bool slides = plane.flattens.empty() && axis != plane.rowAxis && axis != plane.columnAxis && shape_[axis] > 1;
    const QSignalBlocker blocker(slider);
    slider->setValue(static_cast<int>(plane.position[axis]));
    position->setText(QString::number(plane.position[axis]));
    row->setVisible(slides);
    grid_->removeWidget(row);
    if (slides) grid_->addWidget(row, shown / 2, shown % 2);
    shown += slides;
  }
}

void PlaneBar::chooseAxis(int Plane::* chosen, int Plane::* other, int axis) {
  if (axis == std::ssize(shape_)) return view_->setPlane(Plane::flattening(shape_));
  Plane plane = view_->plane();
  plane.flattens.clear();
  if (plane.*other == axis) plane.*other = plane.*chosen;
  plane.*chosen = axis;
  view_->setPlane(plane.through(plane.position));
}

}  // namespace weighbridge::ui
