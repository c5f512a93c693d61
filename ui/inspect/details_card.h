#pragma once

#include <QButtonGroup>
#include <QPlainTextEdit>

#include "core/tensor/checkpoint.h"
#include "ui/inspect/list_browser.h"
#include "ui/jobs/job.h"
#include "ui/widgets/card.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// A checkpoint's metadata, config, files and the evidence for its architecture, with one search over all four.
class DetailsCard : public Card {
  Q_OBJECT
 public:
  DetailsCard();

  void showCheckpoint(const Checkpoint& checkpoint, const std::vector<std::string>& evidence);

 private:
  class Model;

  void search();
  void showSection(int section);
  void showWholeValue(int row);

  Checkpoint checkpoint_;
  std::vector<std::string> evidence_;
  QStringList titles_;
  QButtonGroup* tabs_;
  QLineEdit* search_;
  Model* model_;
  TableView* table_;
  QPlainTextEdit* wholeValue_;
  ListBrowser* items_;
  Job job_;
};

}  // namespace weighbridge::ui
