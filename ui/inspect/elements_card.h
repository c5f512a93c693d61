#pragma once

#include <QButtonGroup>
#include <QStackedWidget>

#include "ui/inspect/profile_view.h"
#include "ui/plots/plane_bar.h"
#include "ui/plots/spectrum_view.h"
#include "ui/plots/value_grid.h"

namespace weighbridge::ui {

/// The four views of a tensor's elements: heatmap, values, rows and columns, and spectrum.
class ElementsCard : public Card {
  Q_OBJECT
 public:
  ElementsCard();

  void setTensor(const TensorPtr& tensor);
  void setRowLabels(const RowLabels& labels);
  /// Offers "Next NaN" if the statistics known by now call for it.
  void updateControls();
  /// Shows the element in the heatmap or the grid.
  void goTo(const weighbridge::Shape& index);
  void askForIndex();
  bool offersNextNonFinite() const { return next_->isVisible(); }
  /// After the picked element; if there is none, `atEnd` runs.
  void goToNextNonFinite(const std::function<void()>& atEnd);
  void goToFirstNonFinite();
  HeatmapView* heatmap() const { return heatmap_; }

 private:
  void goToTyped();
  void searchNonFinite(const std::optional<weighbridge::Shape>& after, const std::function<void()>& ifNone);

  HeatmapView* heatmap_;
  ValueGrid* grid_;
  ProfileView* profile_;
  SpectrumView* spectrum_;
  QStackedWidget* views_;
  QButtonGroup* tabs_;
  QComboBox* reduction_;
  QPushButton* next_;
  QPushButton* fit_;
  QWidget* footer_;
  Label* readout_;
  QLineEdit* index_;
  Job searching_;
};

}  // namespace weighbridge::ui
