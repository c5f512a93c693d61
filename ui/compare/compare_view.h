#pragma once

#include <QStackedWidget>
#include <QTimer>

#include "ui/compare/compared.h"
#include "ui/document/workspace.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class OverviewCard;
class PairList;
class PairPage;
class SidePicker;

/// Compare mode. It starts a comparison only while it is showing.
class CompareView : public QStackedWidget {
  Q_OBJECT
 public:
  /// `invitation` shows while there are not two sides.
  CompareView(Workspace& workspace, QWidget* invitation);

  /// For the menu bar. They are enabled while the view is showing a comparison.
  const QList<QAction*>& commands() const { return commands_; }
  /// Asks for two tensors as soon as the comparison is there.
  void askForTwoTensorsSoon();

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  struct Request {
    Checkpoint a;
    Checkpoint b;
    CompareOptions options;

    bool operator==(const Request&) const = default;
  };
  /// Where the working thread leaves the latest unfinished result.
  struct Mailbox;

  QWidget* makeToolRow();
  Card* makeStoryCard();
  void addCommands();
  void updateCommands();
  void setTolerance(Tolerance tolerance);
  void compareIfNeeded();
  void showCompared(ComparedPtr compared);
  void shareSelection(const Comparison& comparison, const ComparedPair& pair);
  void inspect(CompareSide side);
  void pickTwoTensors();
  void saveReport();

  Workspace& workspace_;
  CompareOptions options_;
  std::optional<Request> request_;
  ComparedPtr compared_;
  bool wantsTwoTensors_ = false;
  QList<QAction*> commands_;
  SidePicker* sides_;
  QPushButton* tolerance_;
  QPushButton* report_;
  Label* headline_;
  Label* details_;
  Label* pairing_;
  Banner* failure_;
  PairList* list_;
  OverviewCard* overview_;
  PairPage* page_;
  std::shared_ptr<Mailbox> mailbox_;
  QTimer polling_;
  Job comparing_;
  Job comparingTwo_;
};

}  // namespace weighbridge::ui
