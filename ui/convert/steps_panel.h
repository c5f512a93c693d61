#pragma once

#include "core/edit/cast_preview.h"
#include "ui/document/workspace.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class StepCard;

/// Adds an action for each kind of step.
void addStepKinds(QMenu* menu, const std::function<void(const StepKind&)>& chosen);

/// The left pane of Convert: the recipe as a column of cards.
class StepsPanel : public Card {
  Q_OBJECT
 public:
  StepsPanel(const Workspace& workspace, Document& document);

  /// The row under the steps.
  QHBoxLayout* footer() const { return footer_; }

  QPushButton* presetButton() const { return presets_; }
  /// Appends a blank step, and gives its form the keyboard.
  void add(const StepKind& kind);
  /// -1 if none is.
  int selected() const { return selected_; }
  /// While they are not known, each cast step says `instead`.
  void showCasts(const CastPreview* casts, const QString& instead);

 signals:
  void selectionChanged();

 private:
  StepCard* makeCard(const StepKind& kind, int position);
  void showRecipe();
  void showOutcomes();
  void select(int position);
  void scrollToSelected();
  void editField(int position, const std::string& name, const Json& value);
  void move(int position, int offset);
  void remove(int position);

  const Workspace& workspace_;
  Document& document_;
  QPushButton* presets_;
  QList<StepCard*> cards_;
  int selected_ = -1;
  Label* invitation_;
  QVBoxLayout* column_;
  QScrollArea* scroller_;
  QHBoxLayout* footer_;
};

}  // namespace weighbridge::ui
