#include "ui/inspect/summary_page.h"

#include "core/base/text.h"
#include "ui/plots/plot_saving.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

enum SummaryFigure { kParameters, kSize, kTensors, kSparsity, kFindings };

/// Why the count is not the one that the model's authors give. Empty where the difference would hardly show.
QString unlearnedText(const Summary& summary) {
  const int64_t unlearned = summary.inBuffers + summary.inOptimizer;
  const int64_t rest = summary.totals.parameters - unlearned;
  if (rest == 0 || unlearned <= summary.totals.parameters / 100) return {};
  const QString without =
      summary.inOptimizer == 0 ? SummaryPage::tr("%1 parameters without buffers, such as masks and running statistics")
      : summary.inBuffers == 0 ? SummaryPage::tr("%1 parameters without the optimizer's state")
                               : SummaryPage::tr("%1 parameters without buffers and the optimizer's state");
  return without.arg(displayText(formatCount(rest)));
}

}  // namespace

SummaryPage::SummaryPage(Document& document, const ValueScan& scan)
    : document_(document),
      scan_(scan),
      title_((new Label({}, TextStyle::Title))->eliding()),
      subtitle_(makeCaption()),
      figures_(new FigureStrip({tr("Parameters"), tr("Size"), tr("Tensors"), tr("Sparsity"), tr("Findings")})),
      unlearned_(makeCaption()),
      sharesBy_(makeChoice(tr("Share out"), "sharesBy", {tr("By role"), tr("By type")}, [this](int) { showShares(); })),
      shares_(new ShareBar),
      measure_(makeChoice(tr("Colour by"), "mapMeasure",
                          {tr("Standard deviation"), tr("Largest magnitude"), tr("Sparsity"), tr("Size")},
                          [this](int) { refresh(); })),
      map_(new LayerMap),
      mapCard_(makeMapCard()),
      findings_(new FindingsCard),
      details_(new DetailsCard),
      cards_(makeColumn({figures_, mapCard_, findings_, details_, nullptr})) {
  title_->setObjectName("summaryTitle");
  subtitle_->setObjectName("summarySubtitle");
  figures_->setObjectName("summaryFigures");
  unlearned_->setObjectName("summaryUnlearned");
  unlearned_->hide();
  figures_->body()->addWidget(unlearned_);
  auto* sharesCard = new Card(tr("Where the bytes are"));
  offerSaving(shares_);
  sharesCard->addControl(sharesBy_);
  sharesCard->body()->addWidget(shares_);
  cards_->insertWidget(1, sharesCard);
  cards_->insertLayout(0, makeColumn({title_, subtitle_}, 0));
  setLayout(makeColumn({makeScrolling(cards_)}));

  connect(&scan, &ValueScan::advanced, this, [this] {
    if (isVisible()) refresh();
  });
  connect(&scan, &ValueScan::findingsChanged, this, &SummaryPage::showFindings);
  connect(&scan, &ValueScan::findingsChanged, this, &SummaryPage::showSubtitle);
  connect(findings_, &FindingsCard::revealRequested, this, &SummaryPage::revealRequested);
  connect(map_, &LayerMap::activated, this,
          [this](int name) { emit revealRequested(summary_->entries[name]->name, {}); });
}

Card* SummaryPage::makeMapCard() {
  auto* card = new Card(tr("Layer map"));
  card->addControl(measure_);
  card->addControl(makeChoice(tr("Scale"), "mapScale", {tr("Scale: whole map"), tr("Scale: each row")},
                              [this](int choice) { map_->setScaledByRow(choice == 1); }));
  map_->keepFullHeight();
  card->body()->addWidget(map_);
  card->hide();
  return card;
}

void SummaryPage::showScope(const SummaryScope& scope) {
  if (summary_ && summary_->checkpoint == document_.shown() && scope == scope_) return refresh();
  scope_ = scope;
  title_->setText(scope.path.empty() ? document_.title() : displayText(scope.path).chopped(scope.path.ends_with('.')));
  showSubtitle();
  showFindings();
  refreshing_.abandon();
  map_->setEnabled(false);
  summary_.reset();
  summarising_.start(
      {},
      [checkpoint = document_.shown(), scope](Progress& progress) {
        return std::make_shared<const Summary>(checkpoint, scope, progress);
      },
      [this](std::shared_ptr<const Summary> summary) {
        summary_ = std::move(summary);
        showTotals();
        showShares();
        refresh();
      });
}

void SummaryPage::showSubtitle() {
  const Origin& origin = document_.shown().origin();
  details_->setVisible(scope_.path.empty());
  if (!scope_.path.empty()) {
    return subtitle_->setText((scope_.isFolded ? tr("Repeats in %1") : tr("A group in %1")).arg(document_.title()));
  }
  const std::string shards = origin.files.size() > 1 ? ", " + counted(std::ssize(origin.files), "shard") : "";
  const std::string family = scan_.architecture().summary();
  subtitle_->setText(displayText(origin.format + shards + " · " + (family.empty() ? origin.path.string() : family)));
  details_->showCheckpoint(document_.shown(), scan_.architecture().evidence);
}

void SummaryPage::showTotals() {
  const Totals& totals = summary_->totals;
  figures_->set(kParameters, displayText(totals.parametersText()), exactAmountsOf(totals));
  figures_->set(kSize, displayText(totals.bytesText()), exactAmountsOf(totals));
  figures_->set(kTensors, displayText(formatExact(totals.tensors)), tr("%1 of them tied").arg(totals.aliases));
  unlearned_->showText(unlearnedText(*summary_), Tone::Muted);
}

void SummaryPage::showShares() {
  if (!summary_) return;
  QList<ShareBar::Share> shares;
  if (sharesBy_->currentIndex() == 0) {
    for (int role = 0; role < kRoleCount; ++role) {
      shares.append({displayText(nameOf(static_cast<Role>(role))), summary_->bytesByRole[role], role});
    }
  } else {
    for (const auto& [dtype, bytes] : summary_->bytesByType) shares.append({displayText(nameOf(dtype)), bytes});
  }
  shares_->setShares(shares);
}

void SummaryPage::refresh() {
  refreshIsDue_ = refreshing_.isRunning();
  if (!summary_ || refreshIsDue_) return;
  const auto measure = static_cast<MapMeasure>(measure_->currentIndex());
  refreshing_.start(
      {}, [summary = summary_, measure](Progress&) { return SummaryValues(*summary, measure); },
      [this, measure](SummaryValues values) {
        showValues(std::move(values), measure);
        if (refreshIsDue_) refresh();
      });
}

void SummaryPage::showValues(SummaryValues values, MapMeasure measure) {
  if (values.isComplete && values.moments.count > 0) {
    figures_->set(kSparsity, displayText(formatShare(values.moments.sparsity())),
                  displayText(counted(values.moments.zeros, "zero")));
  } else {
    figures_->set(kSparsity, values.isComplete ? "–" : "…", {}, Tone::Muted);
  }
  const LayerGrid& grid = summary_->grid;
  map_->setFormat([measure](double value) {
    if (measure == MapMeasure::Size) return displayText(formatBytes(std::llround(value)));
    return measure == MapMeasure::Sparsity ? displayText(formatShare(value)) : valueText(value);
  });
  map_->setCells({summary_, &grid}, std::move(values.cells));
  map_->setEnabled(true);
  mapCard_->setVisible(grid.columns.size() > 1);
  const bool isOfExperts = !grid.columns.empty() && grid.columns.front().stack.ends_with("experts.");
  mapCard_->title()->setText(isOfExperts ? tr("Expert map") : tr("Layer map"));
  mapCard_->hint()->setText(grid.omitted > 0
                                ? tr("%1 left out; select a group").arg(displayText(counted(grid.omitted, "tensor")))
                            : grid.hasSharedCells() ? tr("a cell shows its largest expert")
                                                    : QString());
}

void SummaryPage::showFindings() {
  filtering_.start(
      {},
      [all = scan_.findings(), scope = scope_](Progress&) {
        Findings inScope;
        std::ranges::copy_if(*all, std::back_inserter(inScope),
                             [&](const Finding& one) { return scope.holds(one.tensor); });
        return inScope;
      },
      [this](Findings inScope) {
        QStringList counts;
        if (const int64_t errors = countOf(inScope, Severity::Error)) counts << displayText(counted(errors, "error"));
        if (const int64_t warnings = countOf(inScope, Severity::Warning))
          counts << displayText(counted(warnings, "warning"));
        if (counts.isEmpty()) {
          figures_->set(kFindings, scan_.isChecked() ? tr("No problems") : "…", {},
                        scan_.isChecked() ? Tone::Good : Tone::Muted);
        } else {
          figures_->set(kFindings, counts.join(", "), {}, toneOf(inScope.front().severity));
        }
        // A problem is what the user came for, so it goes right under the figures.
        const bool hasProblem = !counts.isEmpty();
        cards_->removeWidget(findings_);
        cards_->insertWidget(cards_->indexOf(hasProblem ? static_cast<Card*>(figures_) : mapCard_) + 1, findings_);
        findings_->setFindings(std::move(inScope), document_.shown(), scan_.isChecked());
      });
}

}  // namespace weighbridge::ui
