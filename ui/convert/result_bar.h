#pragma once

#include "core/edit/accounting.h"
#include "core/formats/format.h"
#include "ui/document/workspace.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The row under the preview: what becomes of the tensors, and what to do with the result.
class ResultBar : public Card {
  Q_OBJECT
 public:
  ResultBar(Workspace& workspace, Document& document);

  void showAccounting(const Accounting& accounting);
  void showState(bool isExporting);
  /// Null stands for a Hugging Face folder. Until one is set, it is the source's.
  const Format* format() const;
  void setFormat(const Format* format);

 signals:
  void exportRequested();

 private:
  void fillCompareMenu();
  void compareWith(Document* other, bool original);

  Workspace& workspace_;
  Document& document_;
  std::optional<const Format*> chosenFormat_;
  Label* counts_;
  Label* sizes_;
  QPushButton* compare_;
  QPushButton* compareWithReference_;
  QPushButton* format_;
  QPushButton* export_;
};

}  // namespace weighbridge::ui
