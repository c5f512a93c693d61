#include "ui/inspect/tensor_page.h"

#include <QComboBox>
#include <QTimer>

#include "core/base/text.h"
#include "core/export/run_export.h"
#include "core/formats/numpy/numpy_array.h"
#include "ui/jobs/save_dialog.h"
#include "ui/plots/plot_saving.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

void saveAsNpy(const TensorPtr& tensor, Origin origin, const Path& path, Progress& progress) {
  // What is wrong with other tensors is no reason to refuse this one.
  origin.findings.clear();
  origin.incomplete.clear();
  const Draft draft{.entries = {{"tensor", isNumpyDType(tensor->dtype()) ? tensor : asFloat32(tensor)}},
                    .origin = std::move(origin)};
  runExport(planExport(Checkpoint(draft), {.target = path, .replace = true}), progress);
}

}  // namespace

TensorPage::TensorPage(Document& document, const ValueScan& scan)
    : document_(document),
      scan_(scan),
      title_((new Label({}, TextStyle::Title))->eliding()),
      subtitle_(makeCaption()),
      remark_(new Banner("tensorRemark")),
      figures_(
          new FigureStrip({tr("Min"), tr("Max"), tr("Mean"), tr("Std"), tr("L2"), tr("Zeros"), tr("NaN"), tr("Inf")})),
      histogram_(new HistogramView),
      elements_(new ElementsCard),
      histogramCard_(makeHistogramCard()) {
  title_->setObjectName("tensorTitle");
  figures_->setObjectName("tensorFigures");
  QVBoxLayout* layout = makeColumn({remark_, figures_});
  QHBoxLayout* heading = makeRow({makeSaveButton()});
  heading->insertLayout(0, makeColumn({title_, subtitle_}, 0), 1);
  layout->insertLayout(0, heading);
  layout->addWidget(histogramCard_, 1);
  layout->addWidget(elements_, 2);
  layout->addStretch();
  setLayout(makeColumn({makeScrolling(layout)}));
  connect(histogram_, &HistogramView::measured, this, &TensorPage::showStatistics);
  connect(histogram_, &HistogramView::measured, this, &TensorPage::showQuantiles);
  connect(histogram_->marks(), &HistogramMarks::handlesMoved, elements_->heatmap(), &HeatmapView::setColourRange);
  connect(elements_->heatmap(), &HeatmapView::colourRangeChanged, this, &TensorPage::showHandles);
  connect(&scan, &ValueScan::findingsChanged, this, &TensorPage::showRemark);
  connect(&document, &Document::stateChanged, this, [this] { vocabulary_.reset(); });
  connect(histogram_, &HistogramView::failed, this, [this] { figures_->setAll("–"); });
}

Card* TensorPage::makeHistogramCard() {
  auto* card = new Card(tr("Histogram"));
  connect(histogram_, &HistogramView::hovered, card,
          [this, card](const QString& text) { card->hint()->setText(text.isEmpty() ? quantiles_ : text); });
  card->hint()->setObjectName("histogramHint");
  card->title()->setToolTip(
      tr("Drag the handles to set the colour range; hold Shift to move one alone. Scroll to zoom."));
  QPushButton* logScale = makeToggle(tr("Log count"), "logScale", [this](bool on) { histogram_->setLogScale(on); });
  logScale->setChecked(true);
  auto* bins = new QComboBox;
  describeChoice(bins, tr("Bins"));
  for (const int count : {32, 64, 128, 256, 512}) bins->addItem(tr("%1 bins").arg(count), count);
  bins->setCurrentIndex(2);
  connect(bins, &QComboBox::currentIndexChanged, this,
          [this, bins] { histogram_->setBinCount(bins->currentData().toInt()); });
  card->addControl(logScale);
  card->addControl(bins);
  card->addControl(makeButton(tr("Fit"), "fitHistogram", [this] {
    histogram_->fit();
    elements_->heatmap()->setColourRange({});
  }));
  card->body()->addWidget(histogram_, 1);
  return card;
}

QPushButton* TensorPage::makeSaveButton() {
  QPushButton* button = makeMenuButton(tr("Save"), "saveTensor");
  QMenu* menu = button->menu();
  connect(menu, &QMenu::aboutToShow, this, [this, menu] {
    const QString name = displayText(name_);
    menu->clear();
    menu->addAction(tr("&Tensor as .npy…"), this,
                    [this, name] {
                      askToSave(this, name, {{tr("NumPy array"), "npy"}},
                                [tensor = tensor_, checkpoint = document_.shown()](const Path& path, const QString&,
                                                                                   Progress& progress) {
                                  saveAsNpy(tensor, checkpoint.origin(), path, progress);
                                });
                    })
        ->setEnabled(whyNoValues(*tensor_).empty());
    for (QWidget* plot : savablePlotsIn(this)) {
      menu->addAction(tr("%1 as PNG or PDF…").arg(plot->accessibleName()), plot,
                      [plot, name] { askToSavePlot(plot, name + "-" + plot->accessibleName().toLower()); });
    }
  });
  return button;
}

void TensorPage::goTo(const std::string& name, const Shape& index) {
  // How far to zoom depends on the size of the picture, so this waits for the layout.
  QTimer::singleShot(0, this, [this, name, index] {
    if (name == name_ && index.size() == tensor_->shape().size()) elements_->goTo(index);
  });
}

void TensorPage::showEntry(const Entry& entry) {
  const Checkpoint& checkpoint = document_.shown();
  const bool isNew = std::exchange(tensor_, entry.tensor) != entry.tensor;
  name_ = entry.name;
  title_->setText(displayText(entry.name));
  std::vector<std::string> facts;
  if (tensor_->dtype() != DType::Unknown) {
    facts = {formatShape(tensor_->shape()), std::string(nameOf(tensor_->dtype())), counted(tensor_->count(), "element"),
             formatBytes(tensor_->bytes())};
  }
  if (entry.file >= 0) facts.push_back(checkpoint.origin().files[entry.file].filename().string());
  subtitle_->setText(displayText(fmt::to_string(fmt::join(facts, " · "))));

  showRemark();
  // The remark says why once; each view would say it again.
  for (Card* card : std::initializer_list<Card*>{figures_, histogramCard_, elements_})
    card->setVisible(tensor_->problem().empty());
  elements_->setTensor(tensor_);
  histogram_->setSeries({{tensor_}});
  if (isNew) showQuantiles();
  showStatistics();
  showHandles();
  showTokens();
}

void TensorPage::showRemark() {
  const Entry* entry = document_.shown().find(name_);
  if (!entry || entry->tensor != tensor_) return;
  const Findings& findings = *scan_.findings();
  const auto finding = std::ranges::find(findings, name_, &Finding::tensor);
  if (const std::string problem = tensor_->problem(); !problem.empty()) {
    remark_->showMessage(tr("Cannot be read: %1.").arg(displayText(problem)), Tone::Error);
  } else if (finding != findings.end() && (finding->severity != Severity::Note || !entry->isAlias)) {
    std::vector<Banner::Action> actions;
    if (finding->index) actions.push_back({tr("Show"), [this, index = *finding->index] { goTo(name_, index); }});
    remark_->showMessage(markOf(finding->severity) + " " + displayText(finding->message), toneOf(finding->severity),
                         actions);
  } else if (entry->isAlias) {
    const std::string stored = document_.shown().stored(*entry).name;
    remark_->showMessage(tr("⇄ Tied to %1: one tensor under two names.").arg(displayText(stored)), Tone::Accent,
                         {{tr("Show"), [this, stored] { document_.select(Selection::tensor(stored)); }}});
  } else {
    remark_->hide();
  }
}

void TensorPage::showTokens() {
  const Entry* entry = document_.shown().find(name_);
  const bool hasTokens = entry && hasTokenRows(*entry);
  if (hasTokens && !vocabulary_ && !readingTokens_.isRunning()) {
    readingTokens_.start(
        {},
        [checkpoint = document_.shown()](Progress&) {
          return std::make_shared<const Vocabulary>(readVocabulary(checkpoint));
        },
        [this](std::shared_ptr<const Vocabulary> vocabulary) {
          vocabulary_ = std::move(vocabulary);
          showTokens();
        },
        [this](const JobFailure& failure) {
          remark_->showMessage(tr("No token texts: %1").arg(failure.message), Tone::Warning);
        });
  }
  const auto tokenAt = [vocabulary = vocabulary_](int64_t row) {
    return QString::fromStdString(vocabulary->quoted(row));
  };
  elements_->setRowLabels(hasTokens && vocabulary_ && !vocabulary_->tokens.empty() ? tokenAt : RowLabels());
}

void TensorPage::showQuantiles() {
  QList<HistogramMarks::Quantile> marks;
  QStringList texts;
  for (const Distribution& values : histogram_->distributions()) {
    if (values.moments.finite() == 0) continue;
    for (const auto& [caption, fraction] : {std::pair(tr("1%"), 0.01), {tr("median"), 0.5}, {tr("99%"), 0.99}}) {
      marks.append({caption, values.quantile(fraction)});
      texts << caption + (values.isExact ? " = " : " ≈ ") + valueText(marks.back().value);
    }
  }
  quantiles_ = texts.join(" · ");
  histogramCard_->hint()->setText(quantiles_);
  histogram_->marks()->setQuantiles(marks);
}

void TensorPage::showHandles() {
  const HeatmapView& heatmap = *elements_->heatmap();
  const bool coloursValues =
      heatmap.frame() && !heatmap.isLinePlot() && heatmap.frame()->reduction != Reduction::NonZeroShare;
  histogram_->marks()->setHandles(coloursValues ? std::optional(heatmap.colourRange()) : std::nullopt);
}

void TensorPage::showStatistics() {
  elements_->updateControls();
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
