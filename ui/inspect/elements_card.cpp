#include "ui/inspect/elements_card.h"

#include "core/kernels/moments.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

enum ElementsTab { kHeatmapTab, kValuesTab, kProfileTab, kSpectrumTab };

}  // namespace

ElementsCard::ElementsCard()
    : heatmap_(new HeatmapView),
      grid_(new ValueGrid),
      profile_(new ProfileView),
      spectrum_(new SpectrumView),
      views_(new QStackedWidget),
      reduction_(makeChoice(tr("What a pixel shows"), "reduction",
                            {tr("Largest magnitude"), tr("Mean"), tr("Zero pattern")},
                            [this](int choice) { heatmap_->setReduction(static_cast<Reduction>(choice)); })),
      next_(makeButton({}, "nextNonFinite", [this] { goToNextNonFinite([this] { goToFirstNonFinite(); }); })),
      fit_(makeButton(tr("Fit"), "fitHeatmap", [this] { heatmap_->fit(); })),
      footer_(new QWidget),
      readout_(makeCaption()),
      index_(new QLineEdit) {
  heatmap_->setObjectName("heatmap");
  grid_->follow(heatmap_);
  for (QWidget* view : std::initializer_list<QWidget*>{heatmap_, grid_, profile_, spectrum_}) views_->addWidget(view);
  views_->setMinimumHeight(110);
  QHBoxLayout* header = makeRow({}, 6);
  tabs_ =
      addTabs(header,
              {{tr("Heatmap"), "heatmapTab"},
               {tr("Values"), "valuesTab"},
               {tr("Rows and columns"), "profileTab"},
               {tr("Spectrum"), "spectrumTab"}},
              [this](int tab) {
                views_->setCurrentIndex(tab);
                readout_->showText(tab == kHeatmapTab ? heatmap_->readout() : tr("Ctrl+C copies the selected values"),
                                   Tone::Muted);
                readout_->show();
                updateControls();
              });
  header->addStretch(1);
  header->addLayout(makeRow({reduction_, next_, fit_}, 6));
  readout_->setObjectName("readout");
  readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  index_->setObjectName("goToIndex");
  index_->setAccessibleName(tr("Go to index"));
  index_->setPlaceholderText(tr("Go to index"));
  index_->setToolTip(tr("One number for each axis, such as 1204, 3871 (Ctrl+G)"));
  index_->setMaximumWidth(fontMetrics().horizontalAdvance("88888, 88888") + 24);
  QHBoxLayout* lastRow = makeRow({readout_, index_});
  lastRow->setStretch(0, 1);
  QVBoxLayout* footerRows = makeColumn({new PlaneBar(heatmap_)}, 6);
  footerRows->addLayout(lastRow);
  footer_->setLayout(footerRows);
  body()->addLayout(header);
  body()->addWidget(views_, 1);
  body()->addWidget(footer_);

  const auto say = [this](const QString& text) {
    readout_->setText(text);
    setTone(readout_, Tone::Muted);
  };
  connect(heatmap_, &HeatmapView::readoutChanged, this, [this, say](const QString& text) {
    if (tabs_->checkedId() == kHeatmapTab) say(text);
  });
  connect(grid_, &ValueGrid::remarked, this, say);
  connect(heatmap_, &HeatmapView::viewChanged, this, &ElementsCard::updateControls);
  connect(index_, &QLineEdit::returnPressed, this, &ElementsCard::goToTyped);
  next_->setToolTip(tr("In row-major order, around to the first. F3 goes on to the next tensor"));
}

void ElementsCard::askForIndex() {
  if (tabs_->checkedId() > kValuesTab) tabs_->button(kHeatmapTab)->setChecked(true);
  index_->setFocus();
  index_->selectAll();
}

void ElementsCard::setTensor(const TensorPtr& tensor) {
  if (tensor == heatmap_->tensor()) return;
  searching_.abandon();
  index_->clear();
  const bool isMatrix = tensor->rank() >= 2;
  if (!isMatrix && tabs_->checkedId() > kValuesTab) tabs_->button(kHeatmapTab)->setChecked(true);
  for (const int tab : {kProfileTab, kSpectrumTab}) tabs_->button(tab)->setEnabled(isMatrix);
  heatmap_->setTensor(tensor);
  profile_->setTensor(isMatrix ? tensor : nullptr);
  spectrum_->setTensor(isMatrix ? tensor : nullptr);
}

void ElementsCard::setRowLabels(const RowLabels& labels) {
  heatmap_->setRowLabels(labels);
  grid_->setRowLabels(labels);
  profile_->setRowLabels(labels);
}

void ElementsCard::updateControls() {
  const int tab = tabs_->checkedId();
  const auto moments = heatmap_->tensor() ? heatmap_->tensor()->memo().find<Moments>() : nullptr;
  tabs_->button(kHeatmapTab)->setText(heatmap_->accessibleName());
  reduction_->setVisible(tab == kHeatmapTab && !heatmap_->isLinePlot());
  fit_->setVisible(tab == kHeatmapTab);
  footer_->setVisible(tab <= kValuesTab);
  next_->setText(moments && moments->nans == 0 ? tr("Next Inf") : tr("Next NaN"));
  next_->setVisible(tab <= kValuesTab && moments && moments->finite() < moments->count);
}

void ElementsCard::goTo(const weighbridge::Shape& index) {
  if (tabs_->checkedId() > kValuesTab) tabs_->button(kHeatmapTab)->setChecked(true);
  heatmap_->goTo(index);
  views_->currentWidget()->setFocus();
}

void ElementsCard::goToTyped() {
  try {
    goTo(parseIndex(index_->text().toStdString(), heatmap_->tensor()->shape()));
  } catch (const Error& error) {
    readout_->showText(displayText(error.what()), Tone::Error);
  }
}

void ElementsCard::goToNextNonFinite(const std::function<void()>& atEnd) {
  searchNonFinite(heatmap_->picked(), atEnd);
}

void ElementsCard::goToFirstNonFinite() {
  searchNonFinite({}, [] {});
}

void ElementsCard::searchNonFinite(const std::optional<weighbridge::Shape>& after,
                                   const std::function<void()>& ifNone) {
  searching_.start(
      tr("Searching"),
      [tensor = heatmap_->tensor(), after](Progress& progress) {
        progress.expect(tensor->bytes());
        return findNonFinite(*tensor, NonFinite::Either, after, progress);
      },
      [this, ifNone](const std::optional<weighbridge::Shape>& found) { found ? goTo(*found) : ifNone(); },
      [this](const JobFailure& failure) { readout_->showText(failure.message, Tone::Error); });
}

}  // namespace weighbridge::ui
