#pragma once

#include "ui/compare/pair_model.h"
#include "ui/plots/histogram_view.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// One pair in depth.
class PairPage : public QWidget {
  Q_OBJECT
 public:
  PairPage();

  void showPair(const ComparisonPtr& comparison, const ComparedPair* pair);

 private:
  FigureStrip* figures_;
  Card* card_;
  HistogramView* histograms_;
};

}  // namespace weighbridge::ui
