#include "ui/compare/pair_page.h"

#include <QScrollBar>

#include "core/analysis/elements.h"
#include "core/compare/derived_tensors.h"
#include "core/compare/story.h"
#include "ui/compare/pair_figures.h"
#include "ui/plots/histogram_view.h"
#include "ui/plots/plane_bar.h"
#include "ui/plots/spectrum_view.h"
#include "ui/plots/value_grid.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

enum PairSide { kSideA, kSideB, kDelta };
enum PairTab { kPicturesTab, kPairValuesTab, kHistogramsTab, kFiguresTab, kDeltaSpectrumTab };

QWidget* withCaption(QWidget* view, int side) {
  const std::array captions{PairPage::tr("A"), PairPage::tr("B"), PairPage::tr("B − A")};
  const std::array tones{Tone::Accent, Tone::Second, Tone::Normal};
  auto* pane = new QWidget;
  QVBoxLayout* column = makeColumn({new Label(captions[side], TextStyle::Strong, tones[side])}, 0);
  column->addWidget(view, 1);
  pane->setLayout(column);
  pane->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
  return pane;
}

}  // namespace

PairPage::PairPage()
    : Card(tr("Pair")),
      largest_(makeLink({}, "largestDifference",
                        [this] {
                          if (tabs_->checkedId() > kPairValuesTab) tabs_->button(kPicturesTab)->setChecked(true);
                          heatmaps_[kDelta]->goTo(largestAt_);
                        })),
      views_(new QStackedWidget),
      pictures_(new QWidget),
      histograms_(new QWidget),
      overlay_(new HistogramView),
      deltaHistogram_(new HistogramView),
      figures_(new PairFigures),
      spectrum_(new SpectrumView),
      readout_(makeCaption()) {
  title()->setObjectName("pairTitle");
  readout_->setObjectName("pairReadout");
  overlay_->setObjectName("overlaidHistograms");
  for (QWidget* view :
       std::initializer_list<QWidget*>{makePictures(), makeValues(), figures_, withCaption(spectrum_, kDelta)})
    views_->addWidget(view);
  QHBoxLayout* controls = makeRow({}, 6);
  tabs_ = addTabs(controls,
                  {{tr("Pictures"), "picturesTab"},
                   {tr("Values"), "pairValuesTab"},
                   {tr("Histograms"), "pairHistogramsTab"},
                   {tr("Statistics"), "pairFiguresTab"},
                   {tr("Spectrum"), "deltaSpectrumTab"}},
                  [this](int) { arrange(); });
  controls->addStretch(1);
  controls->addWidget(largest_);
  body()->setSpacing(6);
  body()->addLayout(controls);
  body()->addWidget(views_, 1);
  body()->addWidget(new PlaneBar(heatmaps_[kSideA]));
  arrange();
  showNothing();
}

void PairPage::arrange() {
  const bool isLow = height() < 20 * fontMetrics().height();
  if (!isLow && tabs_->checkedId() == kHistogramsTab) return tabs_->button(kPicturesTab)->setChecked(true);
  const int tab = tabs_->checkedId();
  tabs_->button(kHistogramsTab)->setVisible(isLow);
  pictures_->setHidden(tab == kHistogramsTab);
  histograms_->setHidden(isLow && tab != kHistogramsTab);
  readout_->setText(tab == kHistogramsTab ? QString() : pictureReadout_);
  views_->setCurrentIndex(std::array{0, 1, 0, 2, 3}[tab]);
}

QWidget* PairPage::captioned(QWidget* view, int side) {
  return panes_[side].emplaceBack(withCaption(view, side));
}

QWidget* PairPage::makePictures() {
  QHBoxLayout* pictures = makeRow({}, 4);
  for (const int side : {kSideA, kSideB, kDelta}) {
    heatmaps_[side] = new HeatmapView;
    heatmaps_[side]->setObjectName(std::array{"heatmapA", "heatmapB", "heatmapDelta"}[side]);
    heatmaps_[side]->setMinimumSize(80, 70);
    if (side != kSideA) heatmaps_[side]->linkTo(heatmaps_[kSideA]);
    pictures->addWidget(captioned(heatmaps_[side], side), 1);
    connect(heatmaps_[side], &HeatmapView::readoutChanged, this, [this, side](const QString& text) {
      const bool anyHovered = std::ranges::any_of(heatmaps_, &QWidget::underMouse);
      if (anyHovered ? !heatmaps_[side]->underMouse() : side != kDelta) return;
      pictureReadout_ = text;
      if (!pictures_->isHidden()) readout_->setText(text);
    });
  }
  heatmaps_[kSideB]->setLineTone(Tone::Second);
  heatmaps_[kDelta]->setLineTone(Tone::Muted);
  heatmaps_[kSideB]->shareColoursWith(heatmaps_[kSideA]);

  auto* both = new QWidget;
  QVBoxLayout* bothColumn = makeColumn({}, 0);
  bothColumn->addLayout(makeRow({new Label(tr("■ A"), TextStyle::Strong, Tone::Accent),
                                 new Label(tr("■ B"), TextStyle::Strong, Tone::Second), nullptr}));
  bothColumn->addWidget(overlay_, 1);
  both->setLayout(bothColumn);
  both->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
  for (HistogramView* histogram : {overlay_, deltaHistogram_}) {
    histogram->setBinCount(64);
    histogram->setMinimumHeight(60);
    connect(histogram, &HistogramView::hovered, readout_, &Label::setText);
  }
  auto* page = new QWidget;
  QVBoxLayout* column = makeColumn({}, 4);
  pictures_->setLayout(pictures);
  histograms_->setLayout(makeRow({both, captioned(deltaHistogram_, kDelta)}));
  column->addWidget(pictures_, 3);
  column->addWidget(histograms_, 2);
  column->addWidget(readout_);
  page->setLayout(column);
  return page;
}

QWidget* PairPage::makeValues() {
  QHBoxLayout* row = makeRow({});
  std::array<ValueGrid*, 3> grids{};
  for (const int side : {kSideA, kSideB, kDelta}) {
    grids[side] = new ValueGrid;
    grids[side]->setObjectName(std::array{"valuesA", "valuesB", "valuesDelta"}[side]);
    grids[side]->follow(heatmaps_[side]);
    row->addWidget(captioned(grids[side], side), 1);
  }
  for (ValueGrid* grid : grids) {
    for (const auto bar : {&ValueGrid::verticalScrollBar, &ValueGrid::horizontalScrollBar}) {
      connect((grid->*bar)(), &QScrollBar::valueChanged, this, [this, grids, bar](int position) {
        for (ValueGrid* other : tensors_[kDelta] ? grids : std::array<ValueGrid*, 3>()) {
          if (other && (other->*bar)()->maximum() >= position) (other->*bar)()->setValue(position);
        }
      });
    }
  }
  auto* page = new QWidget;
  page->setLayout(row);
  return page;
}

void PairPage::showNothing() {
  title()->setText(tr("Select a tensor to see it on both sides."));
  hint()->clear();
  showTensors({});
}

void PairPage::showPair(const Comparison& comparison, const ComparedPair& pair) {
  const Entry* inB = comparison.entryB(pair);
  const bool namesDiffer = inB && inB->name != comparison.nameOf(pair);
  title()->setText(displayText(comparison.nameOf(pair)));
  hint()->setText(displayText(describePair(comparison, pair)) + (namesDiffer && !isUnchanged(pair.status)
                                                                     ? tr(" · in B: %1").arg(displayText(inB->name))
                                                                     : QString()));
  const bool hasDelta = pair.difference && pair.difference->count > 0;
  if (pair.a == tensors_[kSideA] && pair.b == tensors_[kSideB]) return;
  showTensors({pair.a, pair.b, hasDelta ? deltaOf(pair.a, pair.b) : nullptr});
  if (hasDelta && (pair.difference->maxAbs > 0 || pair.difference->changed > 0)) findLargest(*pair.difference);
}

void PairPage::showTensors(std::array<TensorPtr, 3> tensors) {
  tensors_ = std::move(tensors);
  searching_.abandon();
  largest_->hide();
  readout_->clear();
  pictureReadout_.clear();
  std::vector<HistogramView::Series> series;
  for (const int side : {kSideA, kSideB, kDelta}) {
    for (QWidget* pane : panes_[side]) pane->setVisible(tensors_[side] != nullptr);
    heatmaps_[side]->setTensor(tensors_[side]);
    if (side != kDelta && tensors_[side])
      series.push_back({tensors_[side], side == kSideA ? Tone::Accent : Tone::Second});
  }
  const TensorPtr& delta = tensors_[kDelta];
  const bool hasSpectrum = delta && delta->rank() >= 2;
  if (!hasSpectrum && tabs_->checkedId() == kDeltaSpectrumTab) tabs_->button(kPicturesTab)->setChecked(true);
  for (QAbstractButton* tab : tabs_->buttons()) tab->setEnabled(!series.empty());
  tabs_->button(kDeltaSpectrumTab)->setEnabled(hasSpectrum);
  overlay_->parentWidget()->setHidden(series.empty());
  overlay_->setSeries(std::move(series));
  deltaHistogram_->setSeries(delta ? std::vector<HistogramView::Series>{{delta, Tone::Muted}}
                                   : std::vector<HistogramView::Series>());
  spectrum_->setTensor(hasSpectrum ? delta : nullptr);
  figures_->setTensors(tensors_);
}

void PairPage::findLargest(const Difference& difference) {
  const QString what = difference.isFiniteOnOneSide() || difference.maxAbs == 0
                           ? tr("First NaN or infinity")
                           : tr("Largest difference %1").arg(valueText(static_cast<double>(difference.maxAbs)));
  searching_.start(
      {}, [delta = tensors_[kDelta]](Progress& progress) { return indexOfLargest(*delta, progress); },
      [this, what](weighbridge::Shape index) {
        largestAt_ = std::move(index);
        largest_->setText(tr("%1 at %2").arg(what, displayText(formatIndex(largestAt_))));
        largest_->show();
      });
}

}  // namespace weighbridge::ui
