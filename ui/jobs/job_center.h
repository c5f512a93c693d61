#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <memory>
#include <vector>

#include "core/base/progress.h"

namespace weighbridge::ui {

struct RunningJob {
  /// What the status bar calls it. A job without a label is too short to show, and is not stopped by Escape.
  QString label;
  Progress progress;
  /// Set on the UI thread once nobody wants the outcome.
  bool abandoned = false;
};

/// Runs all background work, and knows what is running. Used on the UI thread only.
class JobCenter : public QObject {
  Q_OBJECT
 public:
  using Delivery = std::function<void()>;

  static JobCenter& instance();

  /// Runs `work` on another thread, and then what it returns on this one, unless the job was abandoned.
  void start(const std::shared_ptr<RunningJob>& job, std::function<Delivery()> work);
  /// Oldest first.
  const std::vector<std::shared_ptr<RunningJob>>& running() const { return running_; }
  /// Stops the jobs that the status bar shows.
  void stopVisible();
  /// For shutdown: a stopped export still has to clean up.
  void stopAndWait();

  /// Frees a large value off the UI thread.
  void discard(std::shared_ptr<const void> value);

 signals:
  void changed();

 private:
  JobCenter();

  QThreadPool threads_;
  std::vector<std::shared_ptr<RunningJob>> running_;
};

}  // namespace weighbridge::ui
