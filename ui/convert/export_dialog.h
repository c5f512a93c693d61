#pragma once

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>

#include "core/export/export_plan.h"
#include "ui/jobs/job.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// Asks where and how to export, and shows the plan for the answers so far. Deletes itself when closed.
class ExportDialog : public QDialog {
  Q_OBJECT
 public:
  ExportDialog(Checkpoint checkpoint, QWidget* parent);

 signals:
  void confirmed(const ExportPlan& plan);

 private:
  const Format* chosenFormat() const;
  void applyFormatToPath();
  void browse();
  void replan();
  void showPlan(ExportPlan plan);
  void showFindings(const Findings& findings);

  Checkpoint checkpoint_;
  std::optional<ExportPlan> plan_;
  QFormLayout* form_;
  QComboBox* format_;
  QLineEdit* path_;
  QLineEdit* shardSize_;
  QComboBox* ties_;
  Label* summary_;
  QVBoxLayout* findings_;
  QPushButton* confirm_;
  Job planning_;
};

}  // namespace weighbridge::ui
