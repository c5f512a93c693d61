#pragma once

#include <QStackedWidget>

#include "ui/document/selection_actions.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class SummaryPage;
class TensorPage;
class TreePanel;
class ValueScan;

/// Inspect mode for one document: the tree, and the page for what is selected in it.
class InspectView : public QWidget {
  Q_OBJECT
 public:
  InspectView(Workspace& workspace, Document& document, SelectionActions& actions);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void showSelection();
  void updateBanners();

  Workspace& workspace_;
  Document& document_;
  ValueScan* scan_;
  TreePanel* tree_;
  Banner* edits_;
  Banner* scanState_;
  QStackedWidget* pages_;
  SummaryPage* summary_;
  TensorPage* tensor_;
};

}  // namespace weighbridge::ui
