#pragma once

#include <QCheckBox>

#include "core/edit/cast_preview.h"
#include "ui/convert/step_form.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class AlphaPrompt;

/// One step of the recipe: what it says, what came of it and, while it is selected, its form.
class StepCard : public QWidget {
  Q_OBJECT
 public:
  StepCard(const StepKind& kind, int position, const Workspace& workspace);

  const StepKind& kind() const { return kind_; }
  StepForm* form() const { return form_; }
  void setStep(const Step& step);
  void setOutcome(const StepOutcome& outcome);
  /// While it is not known, a cast step says `instead`.
  void setRounding(const CastPreview::OfStep* rounding, const QString& instead);
  void setSelected(bool selected);
  /// Gives the keyboard to the card itself, where arrows and Delete work.
  void takeFocus() { card_->setFocus(); }

 signals:
  void chosen();
  void removeRequested();
  /// By −1 or +1.
  void moveRequested(int offset);
  void neighbourChosen(int offset);
  void fieldEdited(const std::string& name, const Json& value);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  bool handleKey(const QKeyEvent& event);

  const StepKind& kind_;
  Card* card_;
  QCheckBox* enabled_;
  Label* count_;
  QWidget* tools_;
  Label* summary_;
  Label* outcome_;
  Label* warnings_;
  Label* rounding_;
  QWidget* remarks_;
  StepForm* form_;
  AlphaPrompt* alpha_ = nullptr;
};

}  // namespace weighbridge::ui
