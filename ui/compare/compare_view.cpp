#include "ui/compare/compare_view.h"

#include <mutex>

#include "core/base/text.h"
#include "core/io/staging.h"
#include "ui/compare/comparison_report.h"
#include "ui/compare/option_dialogs.h"
#include "ui/compare/overview_card.h"
#include "ui/compare/pair_list.h"
#include "ui/compare/pair_page.h"
#include "ui/compare/side_picker.h"
#include "ui/jobs/save_dialog.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

struct CompareView::Mailbox {
  ComparedPtr exchange(ComparedPtr next) {
    const std::scoped_lock lock(mutex);
    return std::exchange(latest, std::move(next));
  }

  std::mutex mutex;
  ComparedPtr latest;
};

CompareView::CompareView(Workspace& workspace, QWidget* invitation)
    : workspace_(workspace),
      sides_(new SidePicker(workspace)),
      tolerance_(makeMenuButton({}, "tolerance")),
      report_(makeButton(tr("Save report…"), "saveReport", [this] { saveReport(); })),
      headline_((new Label({}, TextStyle::Strong))->eliding(Qt::ElideRight)),
      details_((new Label)->wrapping()),
      pairing_(makeCaption()),
      failure_(new Banner("compareFailure")),
      list_(new PairList),
      overview_(new OverviewCard),
      page_(new PairPage) {
  auto* panes = new QSplitter(Qt::Vertical);
  panes->setHandleWidth(kGap);
  panes->setChildrenCollapsible(false);
  panes->addWidget(overview_);
  panes->addWidget(page_);
  panes->setStretchFactor(1, 1);
  auto* right = new QWidget;
  QVBoxLayout* column = makeColumn({makeToolRow(), makeStoryCard(), failure_});
  column->addWidget(panes, 1);
  right->setLayout(column);
  addWidget(invitation);
  addWidget(makeSplitter(list_, right, 540, "compare"));
  setFocusProxy(list_);
  addCommands();
  setTolerance({});

  polling_.setInterval(100);
  connect(&polling_, &QTimer::timeout, this, [this] {
    if (ComparedPtr partial = mailbox_->exchange(nullptr)) showCompared(std::move(partial));
  });
  connect(sides_, &SidePicker::changed, this, &CompareView::compareIfNeeded);
  connect(list_, &PairList::pairChosen, this, &CompareView::shareSelection);
  connect(list_, &PairList::pairShown, this, [this](const ComparedPtr& compared, const ComparedPair* pair) {
    comparingTwo_.abandon();
    pair ? page_->showPair(compared->comparison, *pair) : page_->showNothing();
    overview_->setCurrent(pair ? pair->entries.a : -1);
  });
  connect(list_, &PairList::inspectionRequested, this, [this](bool inA) { inspect(inA ? sides_->a() : sides_->b()); });
  connect(overview_, &OverviewCard::pairActivated, list_, &PairList::reveal);
  connect(overview_, &OverviewCard::heightWanted, panes, [panes](int height) {
    const int share = std::min(height, panes->height() * 45 / 100);
    panes->setSizes({share, panes->height() - share - kGap});
  });
}

QWidget* CompareView::makeToolRow() {
  // Twice what one rounding can move a value, and among the smallest values a whole step.
  const std::initializer_list<std::tuple<QString, const char*, Tolerance>> presets{
      {tr("Exact"), "toleranceExact", {}},
      {tr("Within F32 rounding"), "toleranceF32", {0, 0x1p-23}},
      {tr("Within F16 rounding"), "toleranceF16", {0x1p-24, 0x1p-10}},
      {tr("Within BF16 rounding"), "toleranceBF16", {0, 0x1p-7}}};
  QMenu* menu = tolerance_->menu();
  for (const auto& [title, name, tolerance] : presets) {
    menu->addAction(title, this, [this, chosen = tolerance] { setTolerance(chosen); })->setObjectName(name);
  }
  menu->addSeparator();
  menu->addAction(
          tr("Custom…"), this,
          [this] { askForTolerance(this, options_.tolerance, [this](Tolerance chosen) { setTolerance(chosen); }); })
      ->setObjectName("toleranceCustom");
  auto* row = new QWidget;
  QHBoxLayout* layout = makeRow({sides_, tolerance_, report_});
  layout->setStretch(0, 1);
  row->setLayout(layout);
  return row;
}

Card* CompareView::makeStoryCard() {
  headline_->setObjectName("compareHeadline");
  details_->setObjectName("compareDetails");
  pairing_->setObjectName("comparePairing");
  pairing_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QPushButton* editPairing = makeLink(tr("Edit pairing"), "editPairing", [this] {
    askForPairing(this, options_.rules, pairing_->text(), [this](PairingRules rules) {
      options_.rules = std::move(rules);
      compareIfNeeded();
    });
  });
  QHBoxLayout* firstLine = makeRow(
      {headline_, pairing_, editPairing, makeLink(tr("Pick two tensors"), "pickTwo", [this] { pickTwoTensors(); })});
  firstLine->setStretch(1, 1);
  auto* card = new Card;
  card->body()->setSpacing(0);
  card->body()->setContentsMargins(12, 6, 8, 7);
  card->body()->addLayout(firstLine);
  card->body()->addWidget(details_);
  return card;
}

void CompareView::addCommands() {
  const auto add = [this](const QString& text, const QKeySequence& shortcut, const std::function<void()>& run) {
    commands_ << new QAction(text, this);
    commands_.back()->setShortcut(shortcut);
    connect(commands_.back(), &QAction::triggered, this, run);
  };
  add(tr("&Next Change"), tr("F8"), [this] { list_->stepToChange(1); });
  add(tr("&Previous Change"), tr("Shift+F8"), [this] { list_->stepToChange(-1); });
  add(tr("S&wap A and B"), tr("Ctrl+Shift+X"), [this] { sides_->swap(); });
  add(tr("Pick &Two Tensors…"), {}, [this] { pickTwoTensors(); });
  add(tr("Save &Report…"), {}, [this] { saveReport(); });
}

void CompareView::updateCommands() {
  for (QAction* command : commands_) command->setEnabled(isVisible() && compared_);
  report_->setEnabled(compared_ && compared_->comparison.pending == 0);
  commands_.back()->setEnabled(isVisible() && report_->isEnabled());
}

void CompareView::setTolerance(Tolerance tolerance) {
  options_.tolerance = tolerance;
  const bool isRelative = tolerance.relative > 0;
  tolerance_->setText(tolerance == Tolerance() ? tr("Tolerance: exact")
                                               : tr("Tolerance: %1")
                                                     .arg(isRelative ? displayText(formatChange(tolerance.relative))
                                                                     : valueText(tolerance.absolute)));
  tolerance_->setToolTip(tr("Absolute %1, relative %2").arg(tolerance.absolute).arg(tolerance.relative));
  compareIfNeeded();
}

void CompareView::showEvent(QShowEvent* /*event*/) {
  compareIfNeeded();
  if (const Document* document = workspace_.current()) list_->prefer(document->selection().name);
  updateCommands();
}

void CompareView::hideEvent(QHideEvent* /*event*/) {
  wantsTwoTensors_ = false;
  updateCommands();
}

void CompareView::compareIfNeeded() {
  setCurrentIndex(sides_->b().document ? 1 : 0);
  std::optional<Request> request;
  if (sides_->isReady()) request = {sides_->a().checkpoint(), sides_->b().checkpoint(), options_};
  if (request && request == request_) return;
  comparing_.abandon();
  polling_.stop();
  failure_->hide();
  request_ = isVisible() ? request : std::nullopt;
  showCompared(nullptr);
  if (!request_) return;
  mailbox_ = std::make_shared<Mailbox>();
  polling_.start();
  comparing_.start(
      tr("Comparing"),
      [asked = *request_, mailbox = mailbox_](Progress& progress) {
        const auto post = [&](Comparison partial) {
          mailbox->exchange(freedInBackground(std::make_shared<const Compared>(std::move(partial))));
        };
        return std::make_shared<const Compared>(compare(asked.a, asked.b, asked.options, progress, post));
      },
      [this](ComparedPtr compared) {
        polling_.stop();
        showCompared(std::move(compared));
        if (std::exchange(wantsTwoTensors_, false)) pickTwoTensors();
      },
      [this](const JobFailure& failure) {
        polling_.stop();
        request_.reset();
        headline_->setText(tr("The comparison is not complete."));
        failure_->showMessage(failure.message, failure.stopped ? Tone::Normal : Tone::Error,
                              {{tr("Compare again"), [this] { compareIfNeeded(); }}});
      });
}

void CompareView::showCompared(ComparedPtr compared) {
  compared_ = std::move(compared);
  const bool isDone = compared_ && compared_->comparison.pending == 0;
  headline_->setText(isDone ? displayText(compared_->story.headline)
                     : compared_
                         ? tr("Comparing: %1 to go…").arg(displayText(counted(compared_->comparison.pending, "tensor")))
                         : tr("Comparing…"));
  details_->showText(isDone ? displayText(compared_->story.details) : QString(), Tone::Normal);
  pairing_->setText(isDone ? displayText(compared_->story.pairing) : QString());
  overview_->setCompared(compared_);
  list_->setCompared(compared_);
  updateCommands();
}

void CompareView::shareSelection(const Comparison& comparison, const ComparedPair& pair) {
  if (!sides_->isReady()) return;
  if (const Entry* a = comparison.entryA(pair)) sides_->a().document->select(Selection::tensor(a->name));
  if (const Entry* b = comparison.entryB(pair)) sides_->b().document->select(Selection::tensor(b->name));
}

void CompareView::inspect(CompareSide side) {
  if (!sides_->isReady()) return;
  side.document->setShowsOriginal(side.original);
  workspace_.setCurrent(side.document);
  workspace_.setMode(Mode::Inspect);
}

void CompareView::askForTwoTensorsSoon() {
  comparing_.isRunning() ? void(wantsTwoTensors_ = true) : pickTwoTensors();
}

void CompareView::pickTwoTensors() {
  if (!compared_) return;
  askForTwoTensors(this, compared_->comparison, sides_->a().document->selection().name,
                   [this](const HandPickedTensor& a, const HandPickedTensor& b) {
                     comparingTwo_.start(
                         tr("Comparing"),
                         [a, b, tolerance = options_.tolerance](Progress& progress) {
                           return compareTwo(a.checkpoint, b.checkpoint, {a.entry, b.entry, PairedBy::Rule}, tolerance,
                                             progress);
                         },
                         [this](const Comparison& two) {
                           page_->showPair(two, two.pairs.front());
                           overview_->setCurrent(-1);
                         });
                   });
}

void CompareView::saveReport() {
  askToSave(
      this, tr("%1 vs %2").arg(sides_->a().document->title(), sides_->b().document->title()),
      {{tr("Web page"), "html"}, {tr("Table"), "csv"}},
      [compared = compared_, measure = overview_->measure()](const Path& path, const QString& extension, Progress&) {
        saveSmallFile(path, extension == "csv" ? reportAsCsv(compared->comparison) : reportAsHtml(*compared, measure));
      });
}

}  // namespace weighbridge::ui
