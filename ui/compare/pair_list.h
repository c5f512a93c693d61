#pragma once

#include <QComboBox>
#include <array>

#include "ui/compare/pair_models.h"
#include "ui/jobs/job.h"
#include "ui/widgets/card.h"
#include "ui/widgets/tree_view.h"

namespace weighbridge::ui {

/// The left pane of Compare: the pairs, ranked or as a tree, with a filter for names and one for each status.
class PairList : public Card {
  Q_OBJECT
 public:
  PairList();

  /// Null empties the list.
  void setCompared(ComparedPtr compared);
  /// Selects the pair with this name if it is listed, now or later. Without one, the first is selected.
  void prefer(const std::string& name);
  /// As the user's choice, lifting any filter that hides it.
  void reveal(const ComparedPair& pair);
  /// To the next (+1) or previous (−1) pair that differs.
  void stepToChange(int direction);

 signals:
  /// `pair` is null when there is none to show.
  void pairShown(const ComparedPtr& compared, const ComparedPair* pair);
  void pairChosen(const Comparison& comparison, const ComparedPair& pair);
  /// For the chosen pair's tensor in A, or else in B.
  void inspectionRequested(bool inA);

 private:
  QLayout* makeStatusToggles();
  void setUpViews();
  void showContextMenu(const QPoint& globalPosition);
  void refilter();
  void showRows(PairRowsPtr rows);
  void showPreferred();
  void moveTo(int row);
  void arriveAt(int row);

  ComparedPtr compared_;
  PairRowsPtr rows_;
  std::string preferred_;
  int current_ = -1;
  bool isSyncing_ = false;
  QLineEdit* filter_;
  QComboBox* layoutChoice_;
  std::array<QPushButton*, kStatusCount> statusToggles_{};
  RankedPairModel* rankedModel_;
  PairTreeModel* treeModel_;
  TableView* table_;
  TreeView* tree_;
  Job filtering_;
};

}  // namespace weighbridge::ui
