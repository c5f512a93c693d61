#pragma once

#include "ui/convert/preview_model.h"
#include "ui/document/selection_actions.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The live before → after table, with its filters. It is rebuilt only while it is showing.
class PreviewPanel : public Card {
  Q_OBJECT
 public:
  PreviewPanel(Document& document, SelectionActions& actions);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void rebuild();
  void showSelection();
  void startRenaming();
  void showContextMenu(const QPoint& position, const SelectionActions& actions);

  Document& document_;
  QLineEdit* filter_;
  QPushButton* changesOnly_;
  PreviewModel* model_;
  TableView* table_;
  Job job_;
};

}  // namespace weighbridge::ui
