#pragma once

#include <QDialog>

#include "core/tensor/checkpoint.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// Asks which tensor of the same shape `alias` should be tied to. Deletes itself when closed.
class TieDialog : public QDialog {
  Q_OBJECT
 public:
  TieDialog(Checkpoint checkpoint, const std::string& alias, QWidget* parent);

 signals:
  void chosen(const std::string& stored);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void refill();
  void choose();

  Checkpoint checkpoint_;
  const Entry* alias_;
  std::vector<const Entry*> candidates_;
  QLineEdit* filter_;
  CellListModel* model_;
  TableView* table_;
  QPushButton* tie_;
};

}  // namespace weighbridge::ui
