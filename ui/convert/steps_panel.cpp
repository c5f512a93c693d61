#include "ui/convert/steps_panel.h"

#include <QScrollBar>
#include <QTimer>

#include "ui/convert/step_card.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

void addStepKinds(QMenu* menu, const std::function<void(const StepKind&)>& chosen) {
  menu->setToolTipsVisible(true);
  for (const StepKind* kind : allStepKinds()) {
    QAction* action = menu->addAction(displayText(kind->title), menu, [chosen, kind] { chosen(*kind); });
    action->setObjectName("add_" + displayText(kind->op));
    action->setToolTip(plainTooltip(displayText(kind->help)));
  }
}

StepsPanel::StepsPanel(const Workspace& workspace, Document& document)
    : Card(tr("Steps")),
      workspace_(workspace),
      document_(document),
      presets_(makeMenuButton(tr("Preset"), "presets")),
      invitation_((new Label(tr("No steps yet.\n\nAdd one, or select a tensor and press F2 to rename it. Steps change "
                                "the preview, not your files, until you export."),
                             TextStyle::Body, Tone::Muted))
                      ->wrapping()),
      column_(makeColumn({invitation_, nullptr}, 8)),
      scroller_(makeScrolling(column_)),
      footer_(makeRow({})) {
  QPushButton* adder = makeMenuButton(tr("+ Add"), "addStep");
  addStepKinds(adder->menu(), [this](const StepKind& kind) { add(kind); });
  addControl(presets_);
  addControl(adder);
  body()->addWidget(scroller_, 1);
  body()->addLayout(footer_);
  setMinimumWidth(290);

  connect(scroller_->verticalScrollBar(), &QScrollBar::rangeChanged, this, &StepsPanel::scrollToSelected,
          Qt::QueuedConnection);
  connect(&document, &Document::recipeChanged, this, &StepsPanel::showRecipe);
  connect(&document, &Document::referenceChanged, this, &StepsPanel::showOutcomes);
  connect(&document, &Document::evaluated, this, &StepsPanel::showOutcomes);
  connect(&document, &Document::stepAdded, this, [this] {
    select(static_cast<int>(cards_.size()) - 1);
    const Step& step = document_.recipe().back();
    // A step that does nothing yet is waiting to be typed in.
    const bool isBlank = summaryOf(step).empty() || (step.op == "rename" && step.fields["from"] == step.fields["to"]);
    if (isBlank && isVisible()) cards_.back()->form()->focusNextToFill();
  });
  showRecipe();
}

StepCard* StepsPanel::makeCard(const StepKind& kind, int position) {
  auto* card = new StepCard(kind, position, workspace_);
  connect(card, &StepCard::chosen, this, [this, position] { select(position); });
  connect(card, &StepCard::removeRequested, this, [this, position] { remove(position); });
  connect(card, &StepCard::moveRequested, this, [this, position](int offset) { move(position, offset); });
  connect(card, &StepCard::fieldEdited, this,
          [this, position](const std::string& name, const Json& value) { editField(position, name, value); });
  connect(card, &StepCard::neighbourChosen, this, [this, position](int offset) {
    select(std::clamp<int>(position + offset, 0, static_cast<int>(cards_.size()) - 1));
    cards_[selected_]->takeFocus();
  });
  column_->insertWidget(position + 1, card);
  return card;
}

void StepsPanel::add(const StepKind& kind) {
  Step step = newStep(kind);
  const Document* reference = document_.referenceDocument();
  if (reference && step.op == "conform") step.fields["reference"] = reference->path().string();
  document_.addStep(std::move(step));
  cards_.back()->form()->focusNextToFill();
}

void StepsPanel::showCasts(const CastPreview* casts, const QString& instead) {
  for (int i = 0; i < cards_.size(); ++i) cards_[i]->setRounding(casts ? casts->ofStep(i) : nullptr, instead);
}

void StepsPanel::showRecipe() {
  const Recipe& recipe = document_.recipe();
  // Cards whose kind has not changed stay, and with them the editor that is being typed in.
  qsizetype kept = 0;
  while (kept < std::min(cards_.size(), qsizetype(recipe.size())) && cards_[kept]->kind().op == recipe[kept].op) ++kept;
  while (cards_.size() > kept) {
    column_->removeWidget(cards_.back());
    cards_.back()->hide();
    cards_.takeLast()->deleteLater();
  }
  for (int i = 0; i < std::ssize(recipe); ++i) {
    if (i >= kept) cards_ << makeCard(kindOf(recipe[i]), i);
    cards_[i]->setStep(recipe[i]);
    cards_[i]->setSelected(i == selected_);
  }
  invitation_->setVisible(recipe.empty());
}

void StepsPanel::showOutcomes() {
  if (!document_.isEvaluated()) return;
  for (int i = 0; i < cards_.size(); ++i) {
    cards_[i]->setOutcome(document_.evaluation().steps[i]);
    cards_[i]->form()->setNames(document_.evaluation().inputOf(i), document_.reference().value_or(Checkpoint()));
  }
}

void StepsPanel::select(int position) {
  // Hiding the form that has the keyboard would pass it to some card, and so select that one.
  const StepCard* left = position == selected_ ? nullptr : cards_.value(selected_);
  if (left && cards_.value(position) && left->isAncestorOf(window()->focusWidget())) cards_[position]->takeFocus();
  if (std::exchange(selected_, position) != position) emit selectionChanged();
  for (int i = 0; i < cards_.size(); ++i) cards_[i]->setSelected(i == selected_);
  QTimer::singleShot(0, this, &StepsPanel::scrollToSelected);
}

void StepsPanel::scrollToSelected() {
  const StepCard* card = cards_.value(selected_);
  if (card) scroller_->ensureVisible(0, card->geometry().center().y(), 0, card->height() / 2 + 1);
}

void StepsPanel::editField(int position, const std::string& name, const Json& value) {
  Recipe recipe = document_.recipe();
  Json& fields = recipe[position].fields;
  const bool isTyped = !value.is_boolean() && !member(fields, name).is_boolean();
  if (value.is_null()) {
    fields.erase(name);
  } else {
    fields[name] = value;
  }
  document_.setRecipe(std::move(recipe), tr("Edit Step %1").arg(position + 1),
                      isTyped ? QString::number(position) + displayText(name) : QString());
}

void StepsPanel::move(int position, int offset) {
  Recipe recipe = document_.recipe();
  if (position + offset < 0 || position + offset >= std::ssize(recipe)) return;
  std::swap(recipe[position], recipe[position + offset]);
  document_.setRecipe(std::move(recipe), tr("Move Step"));
  select(position + offset);
  cards_[selected_]->takeFocus();
}

void StepsPanel::remove(int position) {
  Recipe recipe = document_.recipe();
  recipe.erase(recipe.begin() + position);
  document_.setRecipe(std::move(recipe), tr("Remove Step"));
  select(std::min(position, static_cast<int>(cards_.size()) - 1));
  if (selected_ >= 0) cards_[selected_]->takeFocus();
}

}  // namespace weighbridge::ui
