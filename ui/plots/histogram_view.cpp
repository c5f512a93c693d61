#include "ui/plots/histogram_view.h"

#include <qcustomplot.h>

#include "core/base/text.h"
#include "ui/plots/kept_distribution.h"
#include "ui/plots/plot_saving.h"
#include "ui/plots/plot_style.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

/// On the log scale a count of one still has this height, in decades, so that a lone outlier shows.
constexpr double kLoneCountHeight = 0.3;

class ValueTicker : public QCPAxisTicker {
  QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
    const int digits = tick == 0 ? 1 : static_cast<int>(std::log10(std::abs(tick) / step_)) + 2;
    return std::abs(tick) < step_ / 1000 ? "0" : valueText(tick, std::clamp(digits, 3, 17));
  }
  double getTickStep(const QCPRange& range) override { return step_ = QCPAxisTicker::getTickStep(range); }

  double step_ = 1;
};

QSharedPointer<QCPAxisTicker> countTicker(double tallest, bool logarithmic, int mostLabels) {
  auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  const int decades = static_cast<int>(std::log10(tallest));
  if (logarithmic) {
    for (int power = 0; power <= decades + 1; power += decades / std::min(mostLabels, 5) + 1) {
      QString label = power == 0 ? "1" : "10";
      for (const QChar digit : power > 1 ? QString::number(power) : QString())
        label += QString("⁰¹²³⁴⁵⁶⁷⁸⁹")[digit.digitValue()];
      ticker->addTick(power + kLoneCountHeight, label);
    }
    return ticker;
  }
  const double unit = std::pow(10.0, decades);
  const double step = std::max(1.0, unit *
                                        (tallest < 2 * unit   ? 0.5
                                         : tallest < 5 * unit ? 1
                                                              : 2) *
                                        (mostLabels < 5 ? 2 : 1));
  for (int i = 0; i * step <= tallest * 1.1; ++i)
    ticker->addTick(i * step, displayText(formatCount(std::llround(i * step))));
  return ticker;
}

}  // namespace

HistogramView::HistogramView()
    : plot_(new QCustomPlot),
      message_((new Label({}, TextStyle::Body, Tone::Muted))->wrapping()),
      distributions_(std::make_shared<std::vector<Distribution>>()) {
  setLayout(makeColumn({plot_, message_}));
  setMinimumHeight(84);
  message_->setAlignment(Qt::AlignCenter);
  message_->hide();
  plot_->setAccessibleName(tr("Histogram"));
  plot_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  plot_->setFocusPolicy(Qt::StrongFocus);
  plot_->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
  plot_->axisRect()->setRangeDrag(Qt::Horizontal);
  plot_->axisRect()->setRangeZoom(Qt::Horizontal);
  plot_->axisRect()->setRangeZoomFactor(0.75);
  plot_->xAxis->setTicker(QSharedPointer<ValueTicker>::create());
  plot_->installEventFilter(this);
  marks_ = new HistogramMarks(plot_);
  offerSaving(plot_);

  rebinDelay_.setSingleShot(true);
  rebinDelay_.setInterval(60);
  connect(&rebinDelay_, &QTimer::timeout, this,
          [this] { rebin(plot_->xAxis->range().lower, plot_->xAxis->range().upper); });
  connect(plot_->xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, [this](const QCPRange& range) {
    if (histograms_.empty()) return;
    const auto [low, high] = fullRange();
    const QSignalBlocker blocker(plot_->xAxis);
    plot_->xAxis->setRange(range.bounded(low, high));
    rebinDelay_.start();
  });
  connect(&Theme::instance(), &Theme::changed, this, &HistogramView::recolour);
  recolour();
}

void HistogramView::setSeries(std::vector<Series> series) {
  if (series == series_ && (job_.isRunning() || !histograms_.empty())) return;
  series_ = std::move(series);
  distributions_ = std::make_shared<std::vector<Distribution>>();
  histograms_.clear();
  rebinDelay_.stop();
  showMessage({});
  redraw();
  job_.start(
      tr("Counting values"),
      [all = series_](Progress& progress) {
        std::vector<Distribution> found;
        found.reserve(all.size());
        for (const Series& one : all) progress.expect(one.tensor->bytes());
        for (const Series& one : all) found.push_back(keptDistribution(*one.tensor, progress));
        return std::make_shared<const std::vector<Distribution>>(std::move(found));
      },
      [this](std::shared_ptr<const std::vector<Distribution>> found) {
        distributions_ = std::move(found);
        emit measured();
        fit();
      },
      [this](const JobFailure& failure) {
        showMessage(failure.stopped ? failure.message : tr("No histogram: %1").arg(failure.message));
        emit failed(failure.message);
      });
}

void HistogramView::setLogScale(bool logarithmic) {
  logarithmic_ = logarithmic;
  redraw();
}

void HistogramView::setBinCount(int bins) {
  bins_ = bins;
  if (!histograms_.empty()) rebin(plot_->xAxis->range().lower, plot_->xAxis->range().upper);
}

std::pair<double, double> HistogramView::fullRange() const {
  Moments all;
  for (const Distribution& one : *distributions_) all.merge(one.moments);
  const auto low = static_cast<double>(all.min);
  const auto high = static_cast<double>(all.max);
  const double margin = low == high ? std::max(0.5, std::abs(low) * 1e-3) : 0;
  return {low - margin, high + margin};
}

void HistogramView::fit() {
  if (distributions_->empty()) return;
  const auto [low, high] = fullRange();
  if (std::isnan(low)) return showMessage(tr("There is no finite value to count."));
  if (!QCPRange::validRange(low, high)) return showMessage(tr("The values are too large or too small to plot."));
  const QSignalBlocker blocker(plot_->xAxis);
  plot_->xAxis->setRange(low, high);
  rebin(low, high);
}

void HistogramView::rebin(double low, double high) {
  job_.start(
      tr("Counting values"),
      [all = series_, known = distributions_, low, high, bins = bins_](Progress& progress) {
        std::vector<Histogram> counted;
        counted.reserve(all.size());
        for (size_t i = 0; i < all.size(); ++i) {
          counted.push_back(histogram(*all[i].tensor, (*known)[i], low, high, bins, progress));
        }
        return counted;
      },
      [this](std::vector<Histogram> counted) {
        histograms_ = std::move(counted);
        redraw();
      },
      [this](const JobFailure& failure) { showMessage(failure.message); });
}

void HistogramView::redraw() {
  const auto heightOf = [this](double count) { return logarithmic_ ? std::log10(count) + kLoneCountHeight : count; };
  plot_->clearPlottables();
  double tallest = 1;
  for (size_t i = 0; i < histograms_.size(); ++i) {
    const auto& [edges, counts] = histograms_[i];
    auto* bars = new QCPBars(plot_->xAxis, plot_->yAxis);
    QColor colour = colours().of(series_[i].tone);
    colour.setAlphaF(histograms_.size() > 1 ? 0.6F : 1.0F);
    bars->setPen(Qt::NoPen);
    bars->setBrush(colour);
    bars->setWidth((edges[1] - edges[0]) * (plot_->width() > 4 * bins_ ? 0.86 : 1.0));
    for (size_t bin = 0; bin < counts.size(); ++bin) {
      const auto count = static_cast<double>(counts[bin]);
      if (count > 0) bars->addData(std::midpoint(edges[bin], edges[bin + 1]), heightOf(count));
      tallest = std::max(tallest, count);
    }
  }
  plot_->yAxis->setTicker(countTicker(tallest, logarithmic_, std::max(2, height() / fontMetrics().height() - 2)));
  plot_->yAxis->setRange(0, heightOf(tallest) * 1.04);
  for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) axis->setVisible(!histograms_.empty());
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void HistogramView::recolour() {
  applyPlotStyle(*plot_);
  redraw();
}

void HistogramView::showMessage(const QString& message) {
  message_->showText(message, Tone::Muted);
  plot_->setVisible(message.isEmpty());
}

void HistogramView::showEvent(QShowEvent* /*event*/) {
  recolour();
}

QString HistogramView::describeBinAt(double value) const {
  if (histograms_.empty()) return {};
  const std::vector<double>& edges = histograms_.front().edges;
  const auto bin = std::ranges::upper_bound(edges, value) - edges.begin() - 1;
  if (bin < 0 || bin + 1 >= std::ssize(edges)) return {};
  QStringList counts;
  for (const Histogram& one : histograms_) counts << displayText(formatExact(one.counts[bin]));
  return tr("%1 to %2: %3").arg(valueText(edges[bin], 4), valueText(edges[bin + 1], 4), counts.join(tr(" and ")));
}

bool HistogramView::handleKey(int key) {
  QCPAxis* axis = plot_->xAxis;
  if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
    axis->scaleRange(key == Qt::Key_Minus ? 2 : 0.5);
  } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
    axis->moveRange(axis->range().size() * (key == Qt::Key_Left ? -0.2 : 0.2));
  } else if (key == Qt::Key_Home || key == Qt::Key_0) {
    fit();
  } else {
    return false;
  }
  plot_->replot(QCustomPlot::rpQueuedReplot);
  return true;
}

bool HistogramView::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::MouseButtonDblClick) fit();
  if (event->type() == QEvent::Leave) emit hovered({});
  if (event->type() == QEvent::MouseMove) {
    emit hovered(describeBinAt(plot_->xAxis->pixelToCoord(static_cast<QMouseEvent*>(event)->position().x())));
  }
  return event->type() == QEvent::KeyPress && handleKey(static_cast<QKeyEvent*>(event)->key());
}

}  // namespace weighbridge::ui
