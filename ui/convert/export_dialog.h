#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>

#include "core/edit/accounting.h"
#include "core/export/export_plan.h"
#include "ui/jobs/job.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The answers that the dialog asks for.
struct ExportChoice {
  ExportOptions options;
  bool verify = false;
};

/// Beside the source, with this format's extension; null stands for a folder.
Path suggestedTarget(const Origin& source, const Format* format);

/// Asks where and how to export, and shows the plan for the answers so far. Deletes itself when closed.
class ExportDialog : public QDialog {
  Q_OBJECT
 public:
  ExportDialog(Checkpoint source, Checkpoint result, const ExportChoice& initial, Findings cautions, QWidget* parent);

 signals:
  void confirmed(const ExportPlan& plan, const ExportChoice& choice);
  void commandRequested(const ExportChoice& choice);
  /// The format cannot hold some dtypes. The dialog closes.
  void castRequested(const ExportChoice& choice);

 private:
  const Format* chosenFormat() const;
  void applyFormatToPath();
  void browse();
  void replan();
  void showPlan(ExportPlan plan, const Accounting& accounting);
  ExportChoice choice() const;
  void showFindings(const Findings& findings);

  Checkpoint source_;
  Checkpoint checkpoint_;
  Findings cautions_;
  ExportOptions options_;
  std::optional<ExportPlan> plan_;
  QFormLayout* form_;
  QComboBox* format_;
  QLineEdit* path_;
  QLineEdit* shardSize_;
  QComboBox* ties_;
  QCheckBox* verify_;
  Label* formatSummary_;
  Label* summary_;
  Label* accounting_;
  QPushButton* cast_;
  QPushButton* copy_;
  QVBoxLayout* findings_;
  QPushButton* confirm_;
  Job planning_;
};

}  // namespace weighbridge::ui
