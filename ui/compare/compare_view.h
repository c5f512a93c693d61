#pragma once

#include <QStackedWidget>

#include "ui/compare/pair_model.h"
#include "ui/document/workspace.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class PairList;
class PairPage;
class SidePicker;

/// Compare mode. It compares only while it is showing.
class CompareView : public QStackedWidget {
  Q_OBJECT
 public:
  CompareView(Workspace& workspace, QWidget* invitation);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Request {
    Checkpoint a;
    Checkpoint b;

    bool operator==(const Request&) const = default;
  };

  void compareIfNeeded();
  void shareSelection(const ComparedPair& pair);

  Workspace& workspace_;
  SidePicker* sides_;
  Banner* summary_;
  PairList* list_;
  PairPage* page_;
  std::optional<Request> request_;
  ComparisonPtr comparison_;
  Job job_;
};

}  // namespace weighbridge::ui
