#pragma once

#include "core/edit/lora/audit.h"
#include "ui/document/workspace.h"
#include "ui/lora/module_table.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// What the merged adapters do to each module, and what rounding keeps of it. Hidden while nothing is merged.
/// Figures from a few rows come at once; those over every element follow while the card is showing.
class AuditCard : public Card {
  Q_OBJECT
 public:
  AuditCard(Workspace& workspace, Document& document);

  /// What it warns of, by the figures known so far.
  Findings advice() const { return lora::adviceOn(audit_, coverage_); }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  std::vector<ModuleTable::Column> columns() const;
  QString approximate(const std::string& figure) const;
  void estimate();
  void measure();
  void showAudit(lora::Audit audit, lora::Coverage coverage);
  void showFailure(const JobFailure& failure);
  void exportWider();

  Document& document_;
  lora::Audit audit_;
  lora::Coverage coverage_ = lora::Coverage::SomeRows;
  double largestUpdate_ = 0;
  bool hasSeveralAdapters_ = false;
  Banner* banner_;
  ModuleTable* table_;
  QPushButton* showModules_;
  bool wasShown_ = false;
  Job job_;
};

}  // namespace weighbridge::ui
