#include "ui/plots/spectrum_view.h"

#include <qcustomplot.h>

#include "core/base/text.h"
#include "ui/plots/plot_saving.h"
#include "ui/plots/plot_style.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

SpectrumView::SpectrumView()
    : plot_(new QCustomPlot),
      message_((new Label({}, TextStyle::Body, Tone::Muted))->wrapping()),
      summary_((new Label({}, TextStyle::Body, Tone::Muted))->wrapping()),
      logScale_(makeToggle(tr("Log scale"), "spectrumLog", [this](bool) { redraw(); })),
      count_(new QComboBox) {
  plot_->setAccessibleName(tr("Spectrum"));
  plot_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  plot_->setMinimumHeight(80);
  auto wholeNumbers = QSharedPointer<QCPAxisTickerFixed>::create();
  wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
  plot_->xAxis->setTicker(wholeNumbers);
  offerSaving(plot_);
  message_->setObjectName("spectrumMessage");
  message_->setAlignment(Qt::AlignCenter);
  message_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  summary_->setObjectName("spectrumSummary");
  describeChoice(count_, tr("Singular values"));
  for (const int count : {16, 32, 64, 128, 256}) count_->addItem(tr("%1 largest").arg(count), count);
  count_->setCurrentIndex(1);
  QHBoxLayout* footer = makeRow({summary_, logScale_, count_});
  footer->setStretch(0, 1);
  QVBoxLayout* column = makeColumn({plot_, message_}, 6);
  column->addLayout(footer);
  setLayout(column);
  showMessage({});

  connect(count_, &QComboBox::currentIndexChanged, this, &SpectrumView::compute);
  connect(&Theme::instance(), &Theme::changed, this, &SpectrumView::redraw);
  connect(plot_, &QCustomPlot::mouseMove, this, [this](const QMouseEvent* event) {
    describe(std::llround(plot_->xAxis->pixelToCoord(event->position().x())) - 1);
  });
}

void SpectrumView::setTensor(TensorPtr tensor) {
  if (tensor && tensor == tensor_) return;
  tensor_ = std::move(tensor);
  count_->show();
  compute();
}

void SpectrumView::setSpectrum(Spectrum spectrum) {
  job_.abandon();
  tensor_.reset();
  count_->hide();
  spectrum_ = std::move(spectrum);
  redraw();
}

void SpectrumView::showEvent(QShowEvent* /*event*/) {
  if (spectrum_) return redraw();
  if (!job_.isRunning()) compute();
}

void SpectrumView::compute() {
  job_.abandon();
  spectrum_.reset();
  showMessage(tensor_ ? tr("Finding the singular values…") : QString());
  if (!tensor_ || !isVisible()) return;
  job_.start(
      tr("Finding singular values"),
      [tensor = tensor_, count = count_->currentData().toInt()](Progress& progress) {
        return weighbridge::spectrum(tensor, count, progress);
      },
      [this](Spectrum found) {
        spectrum_ = std::move(found);
        redraw();
        emit measured();
      },
      [this](const JobFailure& failure) { showMessage(failure.message); });
}

void SpectrumView::showMessage(const QString& message) {
  message_->setText(message);
  message_->show();
  plot_->hide();
  summary_->clear();
}

void SpectrumView::redraw() {
  if (!spectrum_) return;
  const std::vector<double>& values = spectrum_->singularValues;
  if (values.empty() || values.front() == 0) return showMessage(tr("Every singular value is zero."));
  message_->hide();
  plot_->show();
  applyPlotStyle(*plot_);
  plot_->clearPlottables();
  const bool isLog = logScale_->isChecked();
  const double floor = isLog ? std::max(values.back(), values.front() * 1e-7) / 2 : 0;
  auto* bars = new QCPBars(plot_->xAxis, plot_->yAxis);
  bars->setPen(Qt::NoPen);
  bars->setBrush(colours().accent);
  bars->setWidth(0.8);
  bars->setBaseValue(floor);
  for (size_t i = 0; i < values.size(); ++i)
    bars->addData(static_cast<double>(i + 1), std::max(0.0, values[i] - floor));
  const bool spansDecades = isLog && values.front() > 100 * floor;
  plot_->yAxis->setTicker(QSharedPointer<QCPAxisTicker>(spansDecades ? new QCPAxisTickerLog : new QCPAxisTicker));
  plot_->yAxis->setScaleType(QCPAxis::stLinear);
  plot_->yAxis->setRange(floor, values.front() * (isLog ? 1.2 : 1.05));
  if (isLog) plot_->yAxis->setScaleType(QCPAxis::stLogarithmic);
  plot_->xAxis->setRange(0.4, static_cast<double>(values.size()) + 0.6);
  plot_->replot(QCustomPlot::rpQueuedReplot);
  describe(-1);
}

void SpectrumView::describe(int64_t position) {
  if (!spectrum_) return;
  const std::vector<double>& values = spectrum_->singularValues;
  const bool isOnBar = position >= 0 && position < std::ssize(values);
  const size_t count = isOnBar ? position + 1 : values.size();
  summary_->setText(tr("Stable rank %1 · σ%2 = %3 · %5 of the squared norm in the first %4")
                        .arg(valueText(spectrum_->stableRank(), 4), QString::number(isOnBar ? count : 1),
                             valueText(values[isOnBar ? position : 0], 4), QString::number(count),
                             displayText(formatShare(spectrum_->energyOfLeading(count)))));
}

}  // namespace weighbridge::ui
