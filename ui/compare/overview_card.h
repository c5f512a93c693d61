#pragma once

#include <QButtonGroup>
#include <QComboBox>
#include <QStackedWidget>

#include "ui/compare/compared.h"
#include "ui/jobs/job.h"
#include "ui/plots/layer_map.h"
#include "ui/widgets/card.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// The comparison as a whole: the layer map, and the metadata and config entries that differ.
class OverviewCard : public Card {
  Q_OBJECT
 public:
  OverviewCard();

  /// The card hides itself if it has nothing to show.
  void setCompared(ComparedPtr compared);
  /// Outlines the cell of this entry of A; -1 for none.
  void setCurrent(int entry);
  ChangeMeasure measure() const { return static_cast<ChangeMeasure>(measure_->currentIndex()); }

 signals:
  void pairActivated(const ComparedPair& pair);
  /// The height that would show the map whole.
  void heightWanted(int height);

 private:
  void recolour();
  void showSettings();

  ComparedPtr compared_;
  int current_ = -1;
  QButtonGroup* tabs_;
  QComboBox* measure_;
  Label* remark_;
  QStackedWidget* views_;
  LayerMap* map_;
  CellListModel* settings_;
  Job colouring_;
};

}  // namespace weighbridge::ui
