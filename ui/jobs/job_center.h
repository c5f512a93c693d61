#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>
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

  /// Lets go of a large value off the UI thread. Safe on any thread.
  static void discard(std::shared_ptr<const void> value);

 signals:
  void changed();

 private:
  JobCenter();

  QThreadPool threads_;
  std::vector<std::shared_ptr<RunningJob>> running_;
  QTimer resting_;
};

/// The same value, which is freed off the UI thread whoever is the last to let go of it.
template <class Value>
std::shared_ptr<Value> freedInBackground(std::shared_ptr<Value> value) {
  Value* address = value.get();
  return {address, [value = std::move(value)](Value*) mutable { JobCenter::discard(std::move(value)); }};
}

}  // namespace weighbridge::ui
