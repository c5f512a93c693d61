#include "ui/inspect/tensor_page.h"

#include <QComboBox>

#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

TensorPage::TensorPage(Document& document)
    : document_(document),
      title_((new Label({}, TextStyle::Title))->eliding()),
      subtitle_((new Label({}, TextStyle::Body, Tone::Muted))->eliding(Qt::ElideRight)),
      remark_(new Banner("tensorRemark")),
      figures_(
          new FigureStrip({tr("Min"), tr("Max"), tr("Mean"), tr("Std"), tr("L2"), tr("Zeros"), tr("NaN"), tr("Inf")})),
      histogram_(new HistogramView) {
  title_->setObjectName("tensorTitle");
  figures_->setObjectName("tensorFigures");
  QVBoxLayout* layout = makeColumn({remark_, figures_});
  layout->insertLayout(0, makeColumn({title_, subtitle_}, 0));
  layout->addWidget(makeHistogramCard(), 1);
  setLayout(layout);
  connect(histogram_, &HistogramView::measured, this, &TensorPage::showStatistics);
  connect(histogram_, &HistogramView::failed, this, [this] { figures_->setAll("–"); });
}

Card* TensorPage::makeHistogramCard() {
  auto* card = new Card(tr("Histogram"));
  const auto showHint = [card](const QString& text) {
    card->hint()->setText(text.isEmpty() ? tr("scroll to zoom, drag to pan") : text);
  };
  showHint({});
  connect(histogram_, &HistogramView::hovered, card, showHint);
  QPushButton* logScale = makeToggle(tr("Log count"), "logScale", [this](bool on) { histogram_->setLogScale(on); });
  logScale->setChecked(true);
  auto* bins = new QComboBox;
  bins->setAccessibleName(tr("Bins"));
  for (const int count : {32, 64, 128, 256, 512}) bins->addItem(tr("%1 bins").arg(count), count);
  bins->setCurrentIndex(2);
  connect(bins, &QComboBox::currentIndexChanged, this,
          [this, bins] { histogram_->setBinCount(bins->currentData().toInt()); });
  card->addControl(logScale);
  card->addControl(bins);
  card->addControl(makeButton(tr("Fit"), "fitHistogram", [this] { histogram_->fit(); }));
  card->body()->addWidget(histogram_, 1);
  return card;
}

void TensorPage::showEntry(const Entry& entry) {
  const Checkpoint& checkpoint = document_.shown();
  tensor_ = entry.tensor;
  title_->setText(displayText(entry.name));
  std::vector<std::string> facts;
  if (tensor_->dtype() != DType::Unknown) {
    facts = {formatShape(tensor_->shape()), std::string(nameOf(tensor_->dtype())), counted(tensor_->count(), "element"),
             formatBytes(tensor_->bytes())};
  }
  if (entry.file >= 0) facts.push_back(checkpoint.origin().files[entry.file].filename().string());
  subtitle_->setText(displayText(fmt::to_string(fmt::join(facts, " · "))));

  if (const std::string problem = tensor_->problem(); !problem.empty()) {
    remark_->showMessage(tr("Cannot be read: %1.").arg(displayText(problem)), Tone::Error);
  } else if (entry.isAlias) {
    const std::string stored = checkpoint.stored(entry).name;
    remark_->showMessage(tr("⇄ Tied to %1: one tensor under two names.").arg(displayText(stored)), Tone::Accent,
                         {{tr("Show"), [this, stored] { document_.select(Selection::tensor(stored)); }}});
  } else {
    remark_->hide();
  }
  showStatistics();
  histogram_->setSeries({{tensor_}});
}

void TensorPage::showStatistics() {
  const auto moments = tensor_->memo().find<Moments>();
  if (!moments) return figures_->setAll("…");
  figures_->setAll("–");
  int index = 0;
  const std::initializer_list<long double> measures{moments->min, moments->max, moments->mean,
                                                    moments->standardDeviation(), moments->l2()};
  for (const long double value : measures) {
    if (moments->finite() > 0) figures_->set(index, valueText(static_cast<double>(value)), exactValueText(value));
    ++index;
  }
  if (moments->count > 0) {
    figures_->set(index, displayText(formatShare(moments->sparsity())), displayText(counted(moments->zeros, "zero")));
  }
  for (const auto& [count, tone] : {std::pair(moments->nans, Tone::Error), {moments->infinities, Tone::Warning}}) {
    figures_->set(++index, displayText(formatCount(count)), displayText(formatExact(count)),
                  count > 0 ? tone : Tone::Normal);
  }
}

}  // namespace weighbridge::ui
