#pragma once

#include <QObject>
#include <QTimer>

#include "core/analysis/architecture.h"
#include "ui/document/document.h"

namespace weighbridge::ui {

/// Examines the checkpoint that a document shows, in the background: first its structure, then every value, then
/// what the values say. Statistics land in the tensors' memos, where views look them up.
class ValueScan : public QObject {
  Q_OBJECT
 public:
  ValueScan(Document& document, QObject* parent);

  /// Also resumes a scan that was stopped; what is known is not read again.
  void start();
  bool wasStopped() const { return stopped_; }
  /// Why tensors that looked readable could not be read; empty if all could.
  QString failure() const { return failure_; }

  const Architecture& architecture() const { return architecture_; }
  /// Most severe first, and never null.
  const std::shared_ptr<const Findings>& findings() const { return findings_; }
  /// Whether the findings cover the values too.
  bool isChecked() const { return isChecked_; }

 signals:
  /// A few times a second while it runs, and at its end.
  void advanced();
  /// The architecture may have changed too.
  void findingsChanged();
  void finished();

 private:
  void outline();
  void check();
  void setFindings(Findings findings, bool coverValues);
  void fail(const JobFailure& failure);
  void end();

  Document& document_;
  bool stopped_ = false;
  QString failure_;
  Architecture architecture_;
  std::shared_ptr<const Findings> findings_ = std::make_shared<Findings>();
  bool isChecked_ = false;
  QTimer ticker_;
  Job outlining_;
  Job job_;
};

}  // namespace weighbridge::ui
