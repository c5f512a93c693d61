#pragma once

#include <QString>
#include <functional>
#include <memory>

#include "ui/jobs/job_center.h"

namespace weighbridge::ui {

struct JobFailure {
  QString message;
  /// By the user, rather than by an error.
  bool stopped = false;
};

/// A place for one background job at a time, held as a member by whoever wants the result. Starting another job, or
/// destroying the place, stops the current one and drops its outcome, so a stale result is never delivered.
class Job {
 public:
  using Failed = std::function<void(const JobFailure&)>;

  Job() = default;
  ~Job() { abandon(); }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// `work(Progress&)` runs on another thread, so it captures immutable values and never `this`.
  /// `done(result)` or `failed` then runs on the UI thread. A result that is a shared pointer is freed off that thread.
  template <class Work, class Done>
  void start(const QString& label, Work work, Done done, Failed failed = {}) {
    launch(
        label,
        [work = std::move(work), done = std::move(done)](Progress& progress) -> JobCenter::Delivery {
          auto result = std::make_shared<decltype(work(progress))>(work(progress));
          if constexpr (requires { freedInBackground(*result); }) *result = freedInBackground(std::move(*result));
          return [done, result]() mutable { done(std::move(*result)); };
        },
        std::move(failed));
  }

  void abandon();
  /// Unlike `abandon`, this reports the outcome: `failed`, or `done` if it came too late.
  void stop();
  bool isRunning() const { return current_ != nullptr; }

 private:
  void launch(const QString& label, std::function<JobCenter::Delivery(Progress&)> work, Failed failed);

  std::shared_ptr<RunningJob> current_;
};

}  // namespace weighbridge::ui
