#include "ui/compare/pair_page.h"

#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

PairPage::PairPage()
    : figures_(new FigureStrip({tr("Change"), tr("Cosine"), tr("Largest difference"), tr("Elements changed")})),
      card_(new Card(tr("Pair"))),
      histograms_(new HistogramView) {
  figures_->setObjectName("pairFigures");
  card_->addControl(new Label(tr("■ A"), TextStyle::Body, Tone::Accent));
  card_->addControl(new Label(tr("■ B"), TextStyle::Body, Tone::Second));
  card_->body()->addWidget(histograms_, 1);
  setLayout(makeColumn({figures_, card_}));
}

void PairPage::showPair(const ComparisonPtr& comparison, const ComparedPair* pair) {
  figures_->setVisible(pair && pair->difference);
  card_->setVisible(pair != nullptr);
  if (!pair) return;
  card_->title()->setText(displayText(comparison->nameOf(*pair)));
  card_->hint()->setText(displayText(describePair(*comparison, *pair)));
  if (const auto& difference = pair->difference) {
    figures_->set(0, displayText(formatChange(difference->relativeL2())), exactValueText(difference->relativeL2()));
    figures_->set(1, QString::number(difference->cosine(), 'f', 4), exactValueText(difference->cosine()));
    figures_->set(2, valueText(static_cast<double>(difference->maxAbs)), exactValueText(difference->maxAbs));
    figures_->set(3, displayText(formatCount(difference->changed)), displayText(formatExact(difference->changed)));
  }
  std::vector<HistogramView::Series> series;
  if (const Entry* a = comparison->entryA(*pair)) series.push_back({a->tensor, Tone::Accent});
  if (const Entry* b = comparison->entryB(*pair)) series.push_back({b->tensor, Tone::Second});
  histograms_->setSeries(std::move(series));
}

}  // namespace weighbridge::ui
