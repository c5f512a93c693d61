#include "ui/lora/alpha_prompt.h"

#include "core/edit/lora/overview.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

AlphaPrompt::AlphaPrompt()
    : question_((new Label)->wrapping()),
      sameAsRank_(makeButton({}, "alphaAsRank", [this] { emit fieldEdited("alpha", rank_); })),
      usual_(makeButton({}, "alphaUsual", [this] { emit fieldEdited("alpha", lora::kUsualAlpha); })) {
  question_->setObjectName("alphaQuestion");
  auto* card = new Card;
  card->body()->addLayout(makeColumn({question_, sameAsRank_, usual_}, 6));
  setTone(card, Tone::Accent);
  setLayout(makeColumn({card}));
  layout()->setContentsMargins(0, 6, 0, 0);
  hide();
}

void AlphaPrompt::setStep(const Step& step) {
  const Json& path = member(step.fields, "adapter");
  const std::string adapter = path.is_string() ? plainText(path) : "";
  hasAlpha_ = step.fields.contains("alpha");
  if (std::exchange(adapter_, adapter) != adapter) {
    rank_ = 0;
    job_.start(
        {}, [adapter](Progress&) { return lora::overviewOf(lora::openAdapterFile(adapter)).rankNeedingAlpha; },
        [this](int64_t rank) {
          rank_ = rank;
          showChoices();
        },
        // The step's own card says why the adapter does not open.
        [](const JobFailure&) {});
  }
  showChoices();
}

void AlphaPrompt::showChoices() {
  setHidden(rank_ == 0 || hasAlpha_);
  if (rank_ == 0) return;
  const auto scaleOf = [this](double alpha) { return valueText(alpha / static_cast<double>(rank_)); };
  question_->setText(tr("The rank is %1. Which alpha was it trained with? These are the usual ones:").arg(rank_));
  sameAsRank_->setText(tr("Alpha = rank = %1, scale 1").arg(rank_));
  usual_->setText(tr("Alpha = %1, scale %2").arg(lora::kUsualAlpha).arg(scaleOf(lora::kUsualAlpha)));
  usual_->setHidden(rank_ == lora::kUsualAlpha);
}

}  // namespace weighbridge::ui
