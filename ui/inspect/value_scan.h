#pragma once

#include <QObject>
#include <QTimer>

#include "ui/document/document.h"

namespace weighbridge::ui {

/// Reads every value of the checkpoint that a document shows, in the background. The results land in the tensors'
/// memos, where views look them up.
class ValueScan : public QObject {
  Q_OBJECT
 public:
  ValueScan(Document& document, QObject* parent);

  /// Also resumes a scan that was stopped; what is known is not read again.
  void start();
  bool wasStopped() const { return stopped_; }
  /// Why tensors that looked readable could not be read; empty if all could.
  QString failure() const { return failure_; }

 signals:
  /// A few times a second while it runs, and at its end.
  void advanced();
  void finished();

 private:
  void end();

  Document& document_;
  bool stopped_ = false;
  QString failure_;
  QTimer ticker_;
  Job job_;
};

}  // namespace weighbridge::ui
