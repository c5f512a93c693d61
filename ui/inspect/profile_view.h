#pragma once

#include <QComboBox>

#include "core/analysis/matrix_profile.h"
#include "ui/plots/heatmap_view.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The norms of a tensor's rows and columns, and its sparsity in depth. Reads only while it is visible.
class ProfileView : public QWidget {
  Q_OBJECT
 public:
  ProfileView();

  void setTensor(TensorPtr tensor);
  void setRowLabels(const RowLabels& labels);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Measured;

  void measure();
  void showMeasured();

  TensorPtr tensor_;
  std::shared_ptr<const Measured> measured_;
  FigureStrip* figures_;
  std::array<HeatmapView*, 2> plots_;
  std::array<Label*, 2> captions_;
  Label* readout_;
  QComboBox* quantity_;
  QLineEdit* threshold_;
  Job job_;
};

}  // namespace weighbridge::ui
