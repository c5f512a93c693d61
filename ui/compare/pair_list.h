#pragma once

#include <array>

#include "ui/compare/pair_model.h"
#include "ui/jobs/job.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The left pane of Compare: the pairs, with a filter for names and one for each status.
class PairList : public Card {
  Q_OBJECT
 public:
  PairList();

  /// Null empties the list.
  void setComparison(ComparisonPtr comparison);
  /// Selects the pair with this name, now or when it appears.
  void select(const std::string& name);

 signals:
  /// `pair` is null when there is none to show.
  void pairShown(const ComparisonPtr& comparison, const ComparedPair* pair);
  void pairChosen(const ComparedPair& pair);

 private:
  void refilter();
  void showWanted();

  ComparisonPtr comparison_;
  std::string wanted_;
  bool isSyncing_ = false;
  QLineEdit* filter_;
  std::array<QPushButton*, kStatusCount> statusToggles_{};
  PairModel* model_;
  TableView* table_;
  Job filtering_;
};

}  // namespace weighbridge::ui
