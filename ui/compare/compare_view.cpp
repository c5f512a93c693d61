#include "ui/compare/compare_view.h"

#include "ui/compare/pair_list.h"
#include "ui/compare/pair_page.h"
#include "ui/compare/side_picker.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

CompareView::CompareView(Workspace& workspace, QWidget* invitation)
    : workspace_(workspace),
      sides_(new SidePicker(workspace)),
      summary_(new Banner("compareSummary")),
      list_(new PairList),
      page_(new PairPage) {
  auto* right = new QWidget;
  QVBoxLayout* column = makeColumn({sides_, summary_});
  column->addWidget(page_, 1);
  right->setLayout(column);
  addWidget(invitation);
  addWidget(makeSplitter(list_, right, 580, "compare"));
  setFocusProxy(list_);

  connect(sides_, &SidePicker::changed, this, &CompareView::compareIfNeeded);
  connect(list_, &PairList::pairShown, page_, &PairPage::showPair);
  connect(list_, &PairList::pairChosen, this, &CompareView::shareSelection);
}

void CompareView::showEvent(QShowEvent* /*event*/) {
  if (const Document* document = workspace_.current()) list_->select(document->selection().name);
  compareIfNeeded();
}

void CompareView::compareIfNeeded() {
  setCurrentIndex(sides_->b().document ? 1 : 0);
  std::optional<Request> request;
  if (sides_->isReady()) request = {sides_->a().checkpoint(), sides_->b().checkpoint()};
  if (request == request_) return;
  job_.abandon();
  comparison_ = nullptr;
  list_->setComparison(nullptr);
  request_ = isVisible() ? request : std::nullopt;
  if (!request_) return summary_->hide();
  summary_->showMessage(tr("Comparing…"), Tone::Normal);
  job_.start(
      tr("Comparing"),
      [sides = *request_](Progress& progress) {
        return std::make_shared<const Comparison>(compare(sides.a, sides.b, {}, progress));
      },
      [this](const ComparisonPtr& comparison) {
        comparison_ = comparison;
        summary_->showMessage(displayText(storyOf(*comparison).text()), Tone::Normal);
        list_->setComparison(comparison);
      },
      [this](const JobFailure& failure) {
        request_.reset();
        summary_->showMessage(failure.message, failure.stopped ? Tone::Normal : Tone::Error,
                              {{tr("Compare again"), [this] { compareIfNeeded(); }}});
      });
}

void CompareView::shareSelection(const ComparedPair& pair) {
  if (!comparison_) return;
  if (const Entry* a = comparison_->entryA(pair)) sides_->a().document->select(Selection::tensor(a->name));
  if (const Entry* b = comparison_->entryB(pair)) sides_->b().document->select(Selection::tensor(b->name));
}

}  // namespace weighbridge::ui
