#pragma once

#include <QComboBox>

#include "ui/inspect/details_card.h"
#include "ui/inspect/findings_card.h"
#include "ui/inspect/summary.h"
#include "ui/inspect/value_scan.h"
#include "ui/plots/layer_map.h"
#include "ui/widgets/share_bar.h"

namespace weighbridge::ui {

/// The page for the whole checkpoint or for a group: totals, where the bytes are, the layer map, findings and details.
class SummaryPage : public QWidget {
  Q_OBJECT
 public:
  SummaryPage(Document& document, const ValueScan& scan);

  void showScope(const SummaryScope& scope);

 signals:
  /// The user wants to see this tensor, and this element of it if there is one.
  void revealRequested(const std::string& name, const std::optional<Shape>& index);

 protected:
  void showEvent(QShowEvent* /*event*/) override { refresh(); }

 private:
  Card* makeMapCard();
  void showTotals();
  void showShares();
  /// Takes in the statistics that have arrived since.
  void refresh();
  void showValues(SummaryValues values, MapMeasure measure);
  void showSubtitle();
  void showFindings();

  Document& document_;
  const ValueScan& scan_;
  SummaryScope scope_;
  std::shared_ptr<const Summary> summary_;
  Label* title_;
  Label* subtitle_;
  FigureStrip* figures_;
  Label* unlearned_;
  QComboBox* sharesBy_;
  ShareBar* shares_;
  QComboBox* measure_;
  LayerMap* map_;
  Card* mapCard_;
  FindingsCard* findings_;
  DetailsCard* details_;
  QVBoxLayout* cards_;
  bool refreshIsDue_ = false;
  Job summarising_;
  Job refreshing_;
  Job filtering_;
};

}  // namespace weighbridge::ui
