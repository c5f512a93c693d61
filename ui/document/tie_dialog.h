#pragma once

#include <QDialog>

#include "core/tensor/checkpoint.h"

namespace weighbridge::ui {

/// Asks which tensor of the same shape `alias` should be tied to. Deletes itself when closed.
class TieDialog : public QDialog {
  Q_OBJECT
 public:
  TieDialog(Checkpoint checkpoint, const std::string& alias, QWidget* parent);

 signals:
  void chosen(const std::string& stored);
};

}  // namespace weighbridge::ui
