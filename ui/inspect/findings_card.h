#pragma once

#include "core/tensor/checkpoint.h"
#include "ui/widgets/card.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// Findings, one to a row, with the cause and remedy of the current one below.
class FindingsCard : public Card {
  Q_OBJECT
 public:
  FindingsCard();

  /// `coverValues` says whether the values have been checked yet.
  void setFindings(Findings findings, const Checkpoint& checkpoint, bool coverValues);

 signals:
  void revealRequested(const std::string& name, const std::optional<weighbridge::Shape>& index);

 private:
  class Model;

  void explain(int row);
  void reveal(int row);

  Model* model_;
  TableView* table_;
  Label* explanation_;
};

}  // namespace weighbridge::ui
