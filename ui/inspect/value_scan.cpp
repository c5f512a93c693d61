#include "ui/inspect/value_scan.h"

#include "core/analysis/checks.h"
#include "core/analysis/statistics.h"
#include "core/io/parallel.h"
#include "ui/inspect/sparkline.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

ValueScan::ValueScan(const Workspace& workspace, Document& document, QObject* parent)
    : QObject(parent), workspace_(workspace), document_(document) {
  lineDelay_.setSingleShot(true);
  connect(&lineDelay_, &QTimer::timeout, this, &ValueScan::readSparklines);
  connect(&ticker_, &QTimer::timeout, this, &ValueScan::advanced);
  connect(&workspace, &Workspace::currentChanged, this, &ValueScan::catchUpOrRest);
  connect(&workspace, &Workspace::modeChanged, this, &ValueScan::catchUpOrRest);
  connect(&document, &Document::shownChanged, this, [this] {
    isBehindDocument_ = true;
    catchUpOrRest();
  });
}

bool ValueScan::isInInspect() const {
  return workspace_.current() == &document_ && workspace_.mode() == Mode::Inspect;
}

void ValueScan::catchUpOrRest() {
  if (!isInInspect()) {
    ticker_.stop();
    lineDelay_.stop();
    wantedLines_.clear();
    scanning_.abandon();
    sketching_.abandon();
  } else if (std::exchange(isBehindDocument_, false)) {
    outline();
    emit checkpointChanged();
    if (!stopped_) start();
  } else if (isUnfinished_) {
    start();
  }
}

void ValueScan::outline() {
  setFindings({}, false);
  outlining_.start(
      {},
      [checkpoint = document_.shown()](Progress&) {
        return std::pair(architectureOf(checkpoint), checkStructure(checkpoint));
      },
      [this](std::pair<Architecture, Findings> found) {
        architecture_ = std::move(found.first);
        isChecked_ ? emit findingsChanged() : setFindings(std::move(found.second), false);
      });
}

void ValueScan::start() {
  stopped_ = false;
  isUnfinished_ = true;
  failure_.clear();
  // Views walk all tensors to take in the news, which must stay a small part of the work.
  ticker_.start(200 + static_cast<int>(document_.shown().entries().size() / 250));
  scanning_.start(
      tr("Reading values"),
      [checkpoint = document_.shown()](Progress& progress) {
        const auto failures =
            measureEach(checkpoint, progress, [&](const Entry& entry) { statistics(*entry.tensor, progress); });
        for (const Entry& entry : checkpoint.entries()) {
          const std::string& failure = failures[checkpoint.indexOf(entry)];
          if (!failure.empty() && whyNoValues(*entry.tensor).empty()) return entry.name + ": " + failure;
        }
        return std::string();
      },
      [this](const std::string& failure) {
        failure_ = displayText(failure);
        ticker_.stop();
        if (lineDelay_.isActive()) lineDelay_.start(0);
        emit advanced();
        failure.empty() ? check() : end();
      },
      [this](const JobFailure& failure) { fail(failure); });
}

void ValueScan::check() {
  scanning_.start(
      tr("Checking"),
      [checkpoint = document_.shown()](Progress& progress) { return checkEverything(checkpoint, progress); },
      [this](Findings findings) {
        setFindings(std::move(findings), true);
        end();
      },
      [this](const JobFailure& failure) { fail(failure); });
}

void ValueScan::askForSparkline(const TensorPtr& tensor) {
  if (stopped_ || sketching_.isRunning() || !isInInspect()) return;
  if (std::ranges::count(wantedLines_, tensor) == 0) wantedLines_.push_back(tensor);
  // A scan that is over in a moment is not worth slowing down.
  if (!lineDelay_.isActive()) lineDelay_.start(ticker_.isActive() ? 500 : 0);
}

void ValueScan::readSparklines() {
  // A batch at a time, so that lines appear steadily. The repaint that follows asks for those still in view.
  constexpr int64_t kBatchBytes = 256 << 20;
  std::vector<TensorPtr> batch;
  int64_t bytes = 0;
  for (const TensorPtr& tensor : std::exchange(wantedLines_, {})) {
    if (bytes >= kBatchBytes) break;
    bytes += tensor->bytes();
    batch.push_back(tensor);
  }
  sketching_.start(
      tr("Reading values"),
      [batch, bytes](Progress& progress) {
        progress.expect(bytes);
        parallelFor(std::ssize(batch), [&](int64_t i) { batch[i]->memo().store(sparklineOf(*batch[i], progress)); });
        return true;
      },
      [this](bool) { emit sparklinesRead(); }, [this](const JobFailure& failure) { fail(failure); });
}

void ValueScan::setFindings(Findings findings, bool coverValues) {
  findings_ = freedInBackground(std::make_shared<const Findings>(std::move(findings)));
  isChecked_ = coverValues;
  emit findingsChanged();
}

void ValueScan::fail(const JobFailure& failure) {
  stopped_ = failure.stopped;
  if (!stopped_) failure_ = failure.message;
  ticker_.stop();
  lineDelay_.stop();
  emit advanced();
  end();
}

void ValueScan::end() {
  isUnfinished_ = false;
  emit finished();
}

}  // namespace weighbridge::ui
