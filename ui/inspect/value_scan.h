#pragma once

#include <QObject>
#include <QTimer>

#include "core/analysis/architecture.h"
#include "ui/document/workspace.h"

namespace weighbridge::ui {

/// Examines the checkpoint that a document shows, in the background: first its structure, then every value, then
/// what the values say. Statistics land in the tensors' memos, where views look them up.
/// It rests while its document is not the one in Inspect, so that what the user is looking at has the machine to
/// itself.
class ValueScan : public QObject {
  Q_OBJECT
 public:
  ValueScan(const Workspace& workspace, Document& document, QObject* parent);

  /// Also resumes a scan that was stopped; what is known is not read again.
  void start();
  /// Has the Sparkline read soon. To be asked again after `sparklinesRead`, if it is still wanted and missing.
  void askForSparkline(const TensorPtr& tensor);
  bool wasStopped() const { return stopped_; }
  /// Why tensors that looked readable could not be read; empty if all could.
  QString failure() const { return failure_; }

  const Architecture& architecture() const { return architecture_; }
  /// Most severe first, and never null.
  const std::shared_ptr<const Findings>& findings() const { return findings_; }
  /// Whether the findings cover the values too.
  bool isChecked() const { return isChecked_; }

 signals:
  /// The document's `shownChanged`, put off until it is in Inspect.
  void checkpointChanged();
  /// A few times a second while it runs, and once the values are read.
  void advanced();
  /// The architecture may have changed too.
  void findingsChanged();
  void finished();
  void sparklinesRead();

 private:
  bool isInInspect() const;
  void catchUpOrRest();
  void outline();
  void check();
  void readSparklines();
  void setFindings(Findings findings, bool coverValues);
  void fail(const JobFailure& failure);
  void end();

  const Workspace& workspace_;
  Document& document_;
  bool isBehindDocument_ = false;
  bool isUnfinished_ = false;
  bool stopped_ = false;
  QString failure_;
  Architecture architecture_;
  std::shared_ptr<const Findings> findings_ = std::make_shared<Findings>();
  bool isChecked_ = false;
  QTimer ticker_;
  std::vector<TensorPtr> wantedLines_;
  QTimer lineDelay_;
  Job outlining_;
  Job scanning_;
  Job sketching_;
};

}  // namespace weighbridge::ui
