#include "ui/window/status_bar.h"

#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

StatusBar::StatusBar(Workspace& workspace)
    : workspace_(workspace),
      totals_(new Label({}, TextStyle::Body, Tone::Muted)),
      jobText_(new Label({}, TextStyle::Body, Tone::Muted)),
      progress_(new QProgressBar),
      jobArea_(new QWidget) {
  setSizeGripEnabled(false);
  setContentsMargins(kGap, 0, kGap, 0);
  totals_->setObjectName("totals");
  progress_->setAccessibleName(tr("Progress"));
  progress_->setFixedWidth(160);
  progress_->setTextVisible(false);
  QPushButton* stop = makeLink(tr("Stop"), "stopJobs", [] { JobCenter::instance().stopVisible(); });
  stop->setToolTip(tr("Stop (Escape)"));
  jobArea_->setLayout(makeRow({jobText_, progress_, stop}));
  addWidget(totals_, 1);
  addPermanentWidget(jobArea_);
  setFixedHeight(fontMetrics().height() + 14);
  jobArea_->hide();

  // Looking only now and then also keeps a quick job from flashing up.
  ticker_.setInterval(120);
  connect(&ticker_, &QTimer::timeout, this, &StatusBar::showJob);
  connect(&JobCenter::instance(), &JobCenter::changed, this, [this] {
    if (!ticker_.isActive()) ticker_.start();
  });
  connect(&workspace, &Workspace::currentChanged, this, &StatusBar::showTotals);
  connect(&workspace, &Workspace::opened, this,
          [this](Document* document) { connect(document, &Document::shownChanged, this, &StatusBar::showTotals); });
}

void StatusBar::showTotals() {
  const Document* document = workspace_.current();
  if (!document || document->state() != Document::State::Ready) return totals_->clear();
  const Totals& totals = document->shown().totals();
  totals_->setText(QString("%1 · %2 · %3")
                       .arg(displayText(counted(totals.tensors, "tensor")),
                            totals.parameters == 1 ? tr("1 parameter")
                                                   : tr("%1 parameters").arg(displayText(totals.parametersText())),
                            displayText(totals.bytesText())));
}

void StatusBar::showJob() {
  const RunningJob* shown = nullptr;
  const auto bytesLeft = [](const RunningJob& job) { return job.progress.total() - job.progress.done(); };
  for (const auto& job : JobCenter::instance().running()) {
    if (!job->label.isEmpty() && !job->abandoned && (!shown || bytesLeft(*job) > bytesLeft(*shown))) shown = job.get();
  }
  jobArea_->setVisible(shown != nullptr);
  if (!shown) return ticker_.stop();
  constexpr int kSteps = 1000;
  const int64_t total = shown->progress.total();
  const int64_t done = std::min(total, shown->progress.done());
  progress_->setMaximum(total > 0 ? kSteps : 0);
  progress_->setValue(total > 0 ? static_cast<int>(static_cast<double>(done) / static_cast<double>(total) * kSteps)
                                : 0);
  jobText_->setText(
      total > 0 ? tr("%1: %2 of %3").arg(shown->label, displayText(formatBytes(done)), displayText(formatBytes(total)))
                : shown->label);
}

}  // namespace weighbridge::ui
