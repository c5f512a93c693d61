#include "ui/convert/fit_bar.h"

#include "core/base/text.h"
#include "ui/document/checkpoint_menu.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

QString markOf(FitStatus status) {
  return status == FitStatus::Fits ? "✓"
                                   : markOf(status == FitStatus::Unexpected ? Severity::Warning : Severity::Error);
}

Tone toneOf(FitStatus status) {
  return status == FitStatus::Fits ? Tone::Good : status == FitStatus::Unexpected ? Tone::Warning : Tone::Error;
}

FitBar::FitBar(Workspace& workspace, Document& document)
    : workspace_(workspace),
      document_(document),
      reference_(makeMenuButton({}, "reference")),
      state_((new Label)->eliding(Qt::ElideRight)),
      row_(makeRow({new Label(tr("Must fit")), reference_, state_}, 10)) {
  static constexpr std::array kNames{"countFits", "countMissing", "countUnexpected", "countMismatched",
                                     "countUnreadable"};
  reference_->setAccessibleName(tr("Must fit"));
  state_->setObjectName("referenceState");
  for (size_t i = 0; i < counts_.size(); ++i) {
    row_->addWidget(counts_[i] = new Label);
    counts_[i]->setObjectName(kNames[i]);
    counts_[i]->hide();
  }
  row_->addStretch(1);
  body()->addLayout(row_);
  connect(reference_->menu(), &QMenu::aboutToShow, this, &FitBar::fillMenu);
  connect(&document, &Document::referenceChanged, this, &FitBar::showReference);
  showReference();
}

void FitBar::fillMenu() {
  QMenu* menu = reference_->menu();
  emptyMenu(menu);
  if (document_.referenceDocument()) {
    menu->addAction(tr("&Nothing"), this, [this] { document_.setReference(nullptr); })->setObjectName("noReference");
  }
  addCheckpointChoices(menu, workspace_, [this](const Path& path) {
    Document* reference = workspace_.open(path);
    workspace_.setCurrent(&document_);
    document_.setReference(reference);
  });
}

void FitBar::showReference() {
  constexpr int kWidestTitle = 150;
  const Document* reference = document_.referenceDocument();
  reference_->setText(
      reference ? withoutMnemonics(fontMetrics().elidedText(reference->title(), Qt::ElideMiddle, kWidestTitle))
                : tr("Choose…"));
  reference_->setToolTip(reference ? plainTooltip(displayText(reference->path().string())) : QString());
  if (!reference) return state_->showText(tr("a model, to see what would fail to load into it"), Tone::Muted);
  if (reference->state() == Document::State::Failed) return state_->showText(reference->failure(), Tone::Error);
  state_->showText(document_.reference() ? QString() : tr("Opening…"), Tone::Muted);
}

void FitBar::showFit(const Preview& preview) {
  const std::optional<Fit>& fit = preview.fit;
  const std::array texts{tr("%1 fit"), tr("%1 missing"), tr("%1 unexpected"), tr("%1 wrong shape")};
  QStringList wrong;
  for (size_t i = 0; i < texts.size(); ++i) {
    const auto status = static_cast<FitStatus>(i);
    const int64_t count = fit ? fit->countOf(status) - (status == FitStatus::Fits ? preview.unreadable : 0) : 0;
    const QString text = texts[i].arg(displayText(formatExact(count)));
    const bool isShown = fit && (count > 0 || preview.unreadable == 0);
    counts_[i]->showText(!isShown    ? QString()
                         : count > 0 ? markOf(status) + " " + text
                                     : text,
                         count > 0 ? toneOf(status) : Tone::Muted);
    if (count > 0 && status != FitStatus::Fits) wrong << text;
  }
  const QString unreadable =
      tr("%1 %2 unreadable").arg(markOf(Severity::Error), displayText(formatExact(preview.unreadable)));
  counts_.back()->showText(preview.unreadable > 0 ? unreadable : QString(), Tone::Error);
  misfits_ =
      wrong.isEmpty()
          ? QString()
          : tr("It does not quite fit %1: %2.").arg(displayText(fit->reference.origin().title), wrong.join(", "));
}

}  // namespace weighbridge::ui
