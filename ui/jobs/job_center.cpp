#include "ui/jobs/job_center.h"

#include <QCoreApplication>

namespace weighbridge::ui {

JobCenter& JobCenter::instance() {
  static auto* center = new JobCenter;
  return *center;
}

JobCenter::JobCenter() : QObject(QCoreApplication::instance()) {
  // More threads than cores, so that a quick job for the selection never queues behind a pass over a whole model.
  threads_.setMaxThreadCount(16);
}

void JobCenter::start(const std::shared_ptr<RunningJob>& job, std::function<Delivery()> work) {
  running_.push_back(job);
  emit changed();
  threads_.start([this, job, work = std::move(work)] {
    QMetaObject::invokeMethod(this, [this, job, deliver = work()]() mutable {
      std::erase(running_, job);
      if (!job->abandoned) deliver();
      discard(std::make_shared<Delivery>(std::move(deliver)));
      emit changed();
    });
  });
}

void JobCenter::stopVisible() {
  for (const auto& job : running_) {
    if (!job->label.isEmpty()) job->progress.stop();
  }
}

void JobCenter::stopAndWait() {
  for (const auto& job : running_) {
    job->abandoned = true;
    job->progress.stop();
  }
  threads_.waitForDone();
}

void JobCenter::discard(std::shared_ptr<const void> value) {
  threads_.start([value = std::move(value)] {});
}

}  // namespace weighbridge::ui
