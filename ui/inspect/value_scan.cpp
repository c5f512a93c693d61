#include "ui/inspect/value_scan.h"

#include "core/analysis/checks.h"
#include "core/analysis/statistics.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

ValueScan::ValueScan(Document& document, QObject* parent) : QObject(parent), document_(document) {
  ticker_.setInterval(200);
  connect(&ticker_, &QTimer::timeout, this, &ValueScan::advanced);
  connect(&document, &Document::shownChanged, this, [this] {
    outline();
    if (!stopped_) start();
  });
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
  failure_.clear();
  ticker_.start();
  job_.start(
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
        failure.empty() ? check() : end();
      },
      [this](const JobFailure& failure) { fail(failure); });
}

void ValueScan::check() {
  ticker_.stop();
  emit advanced();
  job_.start(
      tr("Checking"),
      [checkpoint = document_.shown()](Progress& progress) { return checkEverything(checkpoint, progress); },
      [this](Findings findings) {
        setFindings(std::move(findings), true);
        end();
      },
      [this](const JobFailure& failure) { fail(failure); });
}

void ValueScan::setFindings(Findings findings, bool coverValues) {
  JobCenter::instance().discard(std::exchange(findings_, std::make_shared<const Findings>(std::move(findings))));
  isChecked_ = coverValues;
  emit findingsChanged();
}

void ValueScan::fail(const JobFailure& failure) {
  stopped_ = failure.stopped;
  if (!stopped_) failure_ = failure.message;
  end();
}

void ValueScan::end() {
  ticker_.stop();
  emit advanced();
  emit finished();
}

}  // namespace weighbridge::ui
