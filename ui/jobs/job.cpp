#include "ui/jobs/job.h"

#include "ui/widgets/text.h"

namespace weighbridge::ui {

void Job::abandon() {
  if (!current_) return;
  current_->abandoned = true;
  current_->progress.stop();
  current_.reset();
}

void Job::stop() {
  if (current_) current_->progress.stop();
}

void Job::launch(const QString& label, std::function<JobCenter::Delivery(Progress&)> work, Failed failed) {
  abandon();
  current_ = std::make_shared<RunningJob>();
  current_->label = label;
  JobCenter::instance().start(current_, [this, job = current_, work = std::move(work), failed = std::move(failed)] {
    JobCenter::Delivery deliver;
    try {
      job->progress.throwIfStopped();
      deliver = work(job->progress);
    } catch (const std::exception& error) {
      const JobFailure failure{messageText(error.what()), dynamic_cast<const Cancelled*>(&error) != nullptr};
      if (failed) deliver = std::bind_front(failed, failure);
    }
    // Delivered only if the job was not abandoned, and so only while `this` lives.
    return [this, deliver] {
      current_.reset();
      if (deliver) deliver();
    };
  });
}

}  // namespace weighbridge::ui
