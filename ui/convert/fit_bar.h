#pragma once

#include <array>

#include "core/edit/fit.h"
#include "ui/document/workspace.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// "✓ fits", "● missing": a shape as well as a colour.
QString markOf(FitStatus status);
Tone toneOf(FitStatus status);

/// The row above the preview: the reference that the result must fit, how well it does, and room for the filters.
class FitBar : public Card {
  Q_OBJECT
 public:
  FitBar(Workspace& workspace, Document& document);

  QHBoxLayout* row() const { return row_; }
  void askForReference() { reference_->showMenu(); }
  /// Null while there is no reference.
  void showFit(const Fit* fit);

 private:
  void fillMenu();
  void showReference();

  Workspace& workspace_;
  Document& document_;
  QPushButton* reference_;
  Label* state_;
  std::array<Label*, 4> counts_{};
  QHBoxLayout* row_;
};

}  // namespace weighbridge::ui
