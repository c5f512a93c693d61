#include "ui/compare/side_picker.h"

#include "ui/widgets/choices.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"

namespace weighbridge::ui {

SidePicker::SidePicker(Workspace& workspace)
    : workspace_(workspace), boxA_(new ElidingComboBox), boxB_(new ElidingComboBox) {
  for (const auto& [box, name] : {std::pair(boxA_, "A"), {boxB_, "B"}}) {
    box->setObjectName(QString("side") + name);
    describeChoice(box, tr("Checkpoint %1").arg(name));
    connect(box, &QComboBox::activated, this,
            [this] { choose(sides_.value(boxA_->currentIndex()), sides_.value(boxB_->currentIndex())); });
  }
  QPushButton* swapButton = makeButton("⇄", "swapSides", [this] { swap(); });
  swapButton->setToolTip(tr("Swap A and B"));
  swapButton->setAccessibleName(swapButton->toolTip());
  QHBoxLayout* row = makeRow({new Label(tr("A"), TextStyle::Strong, Tone::Accent), boxA_, swapButton,
                              new Label(tr("B"), TextStyle::Strong, Tone::Second), boxB_});
  row->setStretchFactor(boxA_, 1);
  row->setStretchFactor(boxB_, 1);
  setLayout(row);

  connect(&workspace, &Workspace::comparisonRequested, this, &SidePicker::choose);
  connect(&workspace, &Workspace::closing, this, &SidePicker::refill);
  connect(&workspace, &Workspace::opened, this, [this](Document* document) {
    connect(document, &Document::stateChanged, this, &SidePicker::refill);
    connect(document, &Document::evaluated, this, &SidePicker::refill);
    refill();
  });
}

bool SidePicker::isReady() const {
  const auto isOpen = [](CompareSide side) {
    return side.document && side.document->state() == Document::State::Ready;
  };
  return isOpen(a_) && isOpen(b_);
}

QString SidePicker::titleOf(CompareSide side) const {
  if (side.document->recipe().empty()) return side.document->title();
  return (side.original ? tr("%1 (original)") : tr("%1 (edited)")).arg(side.document->title());
}

void SidePicker::choose(CompareSide a, CompareSide b) {
  a_ = a;
  b_ = b;
  isChosenByUser_ = true;
  refill();
}

void SidePicker::refill() {
  sides_.clear();
  QList<CompareSide> defaults;
  for (Document* document : workspace_.documents()) {
    if (document->state() == Document::State::Failed) continue;
    if (!document->recipe().empty()) sides_.append({document, true});
    sides_.append({document, false});
    defaults.append({document, false});
  }
  isChosenByUser_ = isChosenByUser_ && sides_.contains(a_) && sides_.contains(b_);
  if (!isChosenByUser_) {
    // The two newest tabs, or else the only one before and after its edits.
    if (defaults.size() < 2) defaults = sides_;
    a_ = defaults.value(std::max<qsizetype>(0, defaults.size() - 2));
    b_ = defaults.size() < 2 ? CompareSide() : defaults.back();
  }
  for (const auto& [box, side] : {std::pair(boxA_, a_), {boxB_, b_}}) {
    box->clear();
    for (const CompareSide& candidate : sides_) box->addItem(titleOf(candidate));
    box->setCurrentIndex(static_cast<int>(sides_.indexOf(side)));
  }
  emit changed();
}

}  // namespace weighbridge::ui
