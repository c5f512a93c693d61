#pragma once

#include "ui/document/document.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class StepCard;

/// The left pane of Convert: the recipe as a column of cards.
class StepsPanel : public Card {
  Q_OBJECT
 public:
  explicit StepsPanel(Document& document);

  /// The row under the steps.
  QHBoxLayout* footer() const { return footer_; }

 private:
  StepCard* makeCard(const StepKind& kind, int position);
  void showRecipe();
  void showOutcomes();
  void select(int position);
  void editField(int position, const std::string& name, const Json& value);
  void move(int position, int offset);
  void remove(int position);

  Document& document_;
  QList<StepCard*> cards_;
  int selected_ = -1;
  Label* invitation_;
  QVBoxLayout* column_;
  QScrollArea* scroller_;
  QHBoxLayout* footer_;
};

}  // namespace weighbridge::ui
