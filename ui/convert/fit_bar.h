#pragma once

#include <array>

#include "ui/convert/preview.h"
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
  void showFit(const Preview& preview);
  /// A sentence on what does not fit; empty if all does, or there is no reference.
  const QString& misfits() const { return misfits_; }

 private:
  void fillMenu();
  void showReference();

  Workspace& workspace_;
  Document& document_;
  QPushButton* reference_;
  Label* state_;
  /// One for each FitStatus, and the unreadable.
  std::array<Label*, 5> counts_{};
  QString misfits_;
  QHBoxLayout* row_;
};

}  // namespace weighbridge::ui
