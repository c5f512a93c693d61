#include "ui/convert/step_card.h"

#include <QKeyEvent>
#include <QToolButton>

#include "core/base/text.h"
#include "ui/convert/field_text.h"
#include "ui/lora/alpha_prompt.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

StepCard::StepCard(const StepKind& kind, int position, const Workspace& workspace)
    : kind_(kind),
      card_(new Card),
      enabled_(new QCheckBox),
      count_(new Label({}, TextStyle::Body, Tone::Muted)),
      tools_(new QWidget),
      summary_((new Label({}, TextStyle::Body, Tone::Muted))->wrapping()),
      outcome_((new Label)->wrapping()),
      warnings_((new Label)->wrapping()),
      rounding_((new Label)->wrapping()),
      remarks_(new QWidget),
      form_(new StepForm(kind, workspace)) {
  const QString title = tr("%1. %2").arg(position + 1).arg(displayText(kind.title));
  enabled_->setObjectName("stepEnabled");
  enabled_->setAccessibleName(tr("Apply step %1").arg(title));
  enabled_->setFocusPolicy(Qt::NoFocus);
  count_->setObjectName("stepCount");
  outcome_->setObjectName("stepOutcome");
  outcome_->hide();
  warnings_->setObjectName("stepWarnings");
  warnings_->hide();
  rounding_->setObjectName("stepRounding");
  rounding_->hide();
  tools_->setLayout(
      makeRow({makeIconButton("up", tr("Move up (Ctrl+Up)"), "moveUp", [this] { emit moveRequested(-1); }),
               makeIconButton("down", tr("Move down (Ctrl+Down)"), "moveDown", [this] { emit moveRequested(1); }),
               makeIconButton("close", tr("Remove (Delete)"), "removeStep", [this] { emit removeRequested(); })},
              0));
  card_->setAccessibleName(title);
  card_->setToolTip(plainTooltip(displayText(kind.help)));
  card_->setFocusPolicy(Qt::StrongFocus);
  card_->installEventFilter(this);
  for (Label* label : {summary_, outcome_, warnings_, rounding_}) {
    label->setFocusProxy(card_);
    label->installEventFilter(this);
  }
  card_->body()->setContentsMargins(10, 7, 8, 8);
  card_->body()->setSpacing(1);
  card_->body()->addLayout(makeRow({enabled_, new Label(title, TextStyle::Strong), nullptr, count_, tools_}, 4));
  card_->body()->addWidget(summary_);
  remarks_->setLayout(makeColumn({outcome_, warnings_, rounding_}, 1));
  card_->body()->addWidget(remarks_);
  setLayout(makeColumn({card_, form_}, 0));
  if (kind.op == "merge_lora") {
    alpha_ = new AlphaPrompt;
    layout()->addWidget(alpha_);
    connect(alpha_, &AlphaPrompt::fieldEdited, this, &StepCard::fieldEdited);
  }

  connect(form_, &StepForm::fieldEdited, this, &StepCard::fieldEdited);
  connect(enabled_, &QCheckBox::clicked, this,
          [this](bool on) { emit fieldEdited("enabled", on ? Json() : Json(false)); });
}

void StepCard::setStep(const Step& step) {
  enabled_->setChecked(step.enabled());
  constexpr qsizetype kLongestSummary = 120;
  const QString summary = displayText(summaryOf(step));
  summary_->showText(summary.size() > kLongestSummary ? summary.left(kLongestSummary) + "…" : summary, Tone::Muted);
  form_->setStep(step);
  if (alpha_) alpha_->setStep(step);
}

void StepCard::setOutcome(const StepOutcome& outcome) {
  const bool failed = !outcome.problem.empty();
  // A step that is still being filled in has made no mistake yet.
  const bool isIncomplete = lacksAField(outcome.step);
  count_->setText(!outcome.step.enabled() ? tr("off")
                  : outcome.matched == 0 && (failed || kind_.op == "metadata")
                      ? QString()
                      : displayText(counted(outcome.matched, "tensor")));
  form_->offerOptional(outcome.matchesNothing || member(outcome.step.fields, "optional") == true);
  const QString said = withoutOptions(displayText(failed ? outcome.problem : outcome.note));
  outcome_->showText(isIncomplete ? displayText(kind_.help) : said, isIncomplete               ? Tone::Muted
                                                                    : failed                   ? Tone::Error
                                                                    : outcome.warnings.empty() ? Tone::Good
                                                                                               : Tone::Normal);
  const std::string warnings = failed ? "" : fmt::to_string(fmt::join(outcome.warnings, " "));
  warnings_->showText(withoutOptions(displayText(warnings)), Tone::Warning);
  setTone(card_, failed && !isIncomplete ? Tone::Error : Tone::Normal);
}

void StepCard::setRounding(const CastPreview::OfStep* rounding, const QString& instead) {
  if (!rounding) return rounding_->showText(kind_.op == "cast" ? instead : QString(), Tone::Muted);
  rounding_->showText(displayText(rounding->describe()), rounding->stopsExport          ? Tone::Error
                                                         : rounding->loss.overflows > 0 ? Tone::Warning
                                                                                        : Tone::Muted);
}

void StepCard::setSelected(bool selected) {
  setStyleProperty(card_, "selected", selected);
  form_->setVisible(selected);
  tools_->setVisible(selected);
  // Below the form, so that a message that comes and goes does not move the field that is being typed in.
  if (selected && remarks_->parentWidget() != form_) form_->addRemarks(remarks_);
  if (!selected && remarks_->parentWidget() != card_) card_->body()->addWidget(remarks_);
}

bool StepCard::handleKey(const QKeyEvent& event) {
  if (event.key() == Qt::Key_Up || event.key() == Qt::Key_Down) {
    const int offset = event.key() == Qt::Key_Up ? -1 : 1;
    event.modifiers().testFlag(Qt::ControlModifier) ? emit moveRequested(offset) : emit neighbourChosen(offset);
  } else if (event.key() == Qt::Key_Delete) {
    emit removeRequested();
  } else if (event.key() == Qt::Key_Space) {
    enabled_->click();
  } else {
    return false;
  }
  return true;
}

bool StepCard::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::MouseButtonPress ||
      (event->type() == QEvent::FocusIn && static_cast<QFocusEvent*>(event)->reason() != Qt::OtherFocusReason)) {
    emit chosen();
  }
  // Here Delete removes the step, and does not drop the selected tensor.
  if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Delete)
    event->accept();
  return event->type() == QEvent::KeyPress && handleKey(*static_cast<QKeyEvent*>(event));
}

}  // namespace weighbridge::ui
