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

  /// For the caller to lay out.
  QWidget* filters() const { return filters_; }
  void setHighlightedStep(int position);
  void setCasts(std::shared_ptr<const CastPreview> casts);
  void rebuild();

 signals:
  void rebuilt(const Preview& preview);

 private:
  void showPreview(const std::shared_ptr<const Preview>& preview);
  void showSelection();
  void startRenaming();
  void showContextMenu(const QPoint& position, const SelectionActions& actions);

  Document& document_;
  QLineEdit* filter_;
  QPushButton* changesOnly_;
  QPushButton* problemsOnly_;
  QWidget* filters_;
  PreviewModel* model_;
  TableView* table_;
  int highlightedStep_ = -1;
  std::shared_ptr<const CastPreview> casts_;
  Job job_;
};

}  // namespace weighbridge::ui
