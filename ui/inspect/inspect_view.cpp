#include "ui/inspect/inspect_view.h"

#include <QTimer>

#include "core/base/text.h"
#include "ui/inspect/summary_page.h"
#include "ui/inspect/tensor_page.h"
#include "ui/inspect/tree_panel.h"
#include "ui/lora/adapter_tabs.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

InspectView::InspectView(Workspace& workspace, Document& document, SelectionActions& actions)
    : workspace_(workspace), document_(document), actions_(actions), scan_(new ValueScan(workspace, document, this)) {
  setLayout(makeColumn({}));
  // While the headers are being read there is time to spare.
  QTimer::singleShot(0, this, [this] {
    if (workspace_.mode() == Mode::Inspect && document_.state() == Document::State::Opening) makePanes();
  });
}

void InspectView::makePanes() {
  if (tree_) return;
  tree_ = new TreePanel(document_, *scan_, actions_);
  edits_ = new Banner("editsBanner");
  scanState_ = new Banner("scanBanner");
  summary_ = new SummaryPage(document_, *scan_);
  pages_ = new QStackedWidget;
  pages_->addWidget(new AdapterTabs(workspace_, document_, summary_));
  auto* right = new QWidget;
  QVBoxLayout* column = makeColumn({edits_, scanState_});
  column->addWidget(pages_, 1);
  right->setLayout(column);
  QSplitter* panes = makeSplitter(tree_, right, 580, "inspect");
  layout()->addWidget(panes);
  panes->show();
  setFocusProxy(tree_);

  connect(&document_, &Document::selectionChanged, this, &InspectView::showSelection);
  connect(&document_, &Document::shownChanged, this, &InspectView::showSelection);
  connect(&document_, &Document::shownChanged, this, &InspectView::updateBanners);
  connect(&document_, &Document::evaluated, this, &InspectView::updateBanners);
  connect(scan_, &ValueScan::finished, this, &InspectView::updateBanners);
  connect(scan_, &ValueScan::finished, this, &InspectView::tensorPage);
  connect(tree_, &TreePanel::foldedScopeChanged, this, &InspectView::showSelection);
  connect(summary_, &SummaryPage::revealRequested, this, &InspectView::reveal);
  updateBanners();
}

TensorPage* InspectView::tensorPage() {
  if (!tensor_) pages_->addWidget(tensor_ = new TensorPage(document_, *scan_));
  return tensor_;
}

const Finding* InspectView::advanceToFinding(int direction, std::string_view code) {
  const Findings& findings = *scan_->findings();
  const int64_t count = std::ssize(findings);
  const std::string& selected = document_.selection().name;
  const auto counts = [&](const Finding& finding) {
    return (code.empty() || finding.code == code) && document_.shown().find(finding.tensor);
  };
  if (visitedFinding_ < 0 || visitedFinding_ >= count || findings[visitedFinding_].tensor != selected) {
    const auto own =
        std::ranges::find_if(findings, [&](const Finding& one) { return one.tensor == selected && counts(one); });
    visitedFinding_ = own != findings.end() && !code.empty() ? own - findings.begin() : direction > 0 ? -1 : 0;
  }
  for (int64_t step = 0; step < count; ++step) {
    visitedFinding_ = (visitedFinding_ + direction + count) % count;
    if (counts(findings[visitedFinding_])) return &findings[visitedFinding_];
  }
  return nullptr;
}

void InspectView::reveal(const std::string& name, const std::optional<Shape>& index) {
  document_.select(Selection::tensor(name));
  if (index) tensorPage()->goTo(name, *index);
}

void InspectView::stepToFinding(int direction) {
  const Finding* finding = advanceToFinding(direction);
  finding ? reveal(finding->tensor, finding->index) : emit remarked(tr("No finding about a tensor so far."));
}

void InspectView::goToNextNonFinite() {
  ElementsCard* elements = tensorPage()->elements();
  const auto moveOn = [this, elements] {
    const Finding* finding = advanceToFinding(1, "non_finite");
    if (finding) document_.select(Selection::tensor(finding->tensor));
    if (finding || elements->offersNextNonFinite()) return elements->goToFirstNonFinite();
    emit remarked(tr("No NaN or infinity among the values read."));
  };
  elements->offersNextNonFinite() ? elements->goToNextNonFinite(moveOn) : moveOn();
}

void InspectView::askForIndex() {
  if (tensor_ && tensor_->isVisible()) tensor_->elements()->askForIndex();
}

QList<QAction*> InspectView::treeCommands() const {
  return tree_->actions();
}

void InspectView::showEvent(QShowEvent* /*event*/) {
  makePanes();
  showSelection();
}

void InspectView::showSelection() {
  if (!isVisible()) return;
  const Selection& selection = document_.selection();
  if (const Entry* entry = selection.isGroup ? nullptr : document_.shown().find(selection.name)) {
    tensorPage()->showEntry(*entry);
    pages_->setCurrentWidget(tensor_);
  } else {
    summary_->showScope(tree_->foldedScope().value_or(SummaryScope{selection.isGroup ? selection.name : ""}));
    pages_->setCurrentIndex(0);
  }
}

void InspectView::updateBanners() {
  const Banner::Action toSteps{tr("Steps"), [this] { workspace_.setMode(Mode::Convert); }};
  const QString steps = displayText(counted(std::ssize(document_.evaluation().steps), "step"));
  if (const std::string problem = document_.evaluation().problem(); !problem.empty()) {
    edits_->showMessage(displayText(problem), Tone::Error,
                        {{tr("Undo"), [this] { document_.undoStack()->undo(); }}, toSteps});
  } else if (document_.evaluation().steps.empty()) {
    edits_->hide();
  } else if (document_.showsOriginal()) {
    edits_->showMessage(tr("This is the original, without your %1.").arg(steps), Tone::Normal,
                        {{tr("Show the result"), [this] { document_.setShowsOriginal(false); }}, toSteps});
  } else {
    edits_->showMessage(tr("This is the result of %1. The files are unchanged.").arg(steps), Tone::Accent,
                        {{tr("Show the original"), [this] { document_.setShowsOriginal(true); }}, toSteps});
  }

  const auto resume = [this] {
    scan_->start();
    scanState_->hide();
    showSelection();
  };
  if (scan_->wasStopped()) {
    scanState_->showMessage(tr("Reading the values was stopped."), Tone::Normal, {{tr("Resume"), resume}});
  } else {
    scanState_->showMessage(scan_->failure(), Tone::Error, {{tr("Reload"), [this] { document_.reload(); }}});
  }
}

}  // namespace weighbridge::ui
