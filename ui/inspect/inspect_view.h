#pragma once

#include <QStackedWidget>

#include "ui/document/selection_actions.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class SummaryPage;
class TensorPage;
class TreePanel;
class ValueScan;

/// Inspect mode for one document: the tree, and the page for what is selected in it. Its widgets are made only
/// once they are wanted, so that a comparison or a scan does not wait for them.
class InspectView : public QWidget {
  Q_OBJECT
 public:
  InspectView(Workspace& workspace, Document& document, SelectionActions& actions);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void makePanes();
  TensorPage* tensorPage();
  void showSelection();
  void updateBanners();

  Workspace& workspace_;
  Document& document_;
  SelectionActions& actions_;
  ValueScan* scan_;
  TreePanel* tree_ = nullptr;
  Banner* edits_ = nullptr;
  Banner* scanState_ = nullptr;
  QStackedWidget* pages_ = nullptr;
  SummaryPage* summary_ = nullptr;
  TensorPage* tensor_ = nullptr;
};

}  // namespace weighbridge::ui
