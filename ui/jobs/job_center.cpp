#include "ui/jobs/job_center.h"

#include <QCoreApplication>

#include "core/io/allocator.h"
#include "core/io/priority.h"

namespace weighbridge::ui {

JobCenter& JobCenter::instance() {
  static auto* center = new JobCenter;
  return *center;
}

JobCenter::JobCenter() : QObject(QCoreApplication::instance()) {
  tuneAllocatorForWindow();
  // More threads than cores, so that a quick job for the selection never queues behind a pass over a whole model.
  threads_.setMaxThreadCount(16);
  resting_.setSingleShot(true);
  resting_.setInterval(500);
  resting_.callOnTimeout([this] {
    if (running_.empty()) threads_.start(returnFreedMemory);
  });
}

void JobCenter::start(const std::shared_ptr<RunningJob>& job, std::function<Delivery()> work) {
  running_.push_back(job);
  emit changed();
  threads_.start([this, job, work = std::move(work)] {
    giveWayToOtherThreads();
    QMetaObject::invokeMethod(this, [this, job, deliver = work()]() mutable {
      std::erase(running_, job);
      if (!job->abandoned) deliver();
      discard(std::make_shared<Delivery>(std::move(deliver)));
      resting_.start();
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
  // A pool of its own, since values outlive the job center when the program ends.
  static QThreadPool freeing;
  const bool isUiThread = qApp && QThread::currentThread() == qApp->thread();
  if (value && isUiThread) freeing.start([value = std::move(value)] { giveWayToOtherThreads(); });
}

}  // namespace weighbridge::ui
