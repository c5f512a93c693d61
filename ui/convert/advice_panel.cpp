#include "ui/convert/advice_panel.h"

#include <QRegularExpression>

#include "core/base/text.h"
#include "core/edit/fit.h"
#include "core/edit/generalise.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

/// The quoted names in bold. Everything is escaped first, so that a name can bring no markup of its own.
QString withNamesInBold(const QString& text) {
  static const QRegularExpression kQuoted("(?<= )'(.+?)'(?=[ .,:;]|$)");
  return text.toHtmlEscaped().replace(kQuoted, "<b>\\1</b>");
}

/// What makes the rest of a damaged checkpoint exportable.
std::vector<Suggestion> offerDroppingDamage(const Checkpoint& result) {
  std::vector<int> damaged;
  for (int i = 0; i < std::ssize(result.entries()); ++i) {
    if (!result.entries()[i].tensor->problem().empty()) damaged.push_back(i);
  }
  if (damaged.empty() || damaged.size() == result.entries().size()) return {};
  const QString text = AdvicePanel::tr("Drop the %1 that cannot be read, so that the rest can be exported.")
                           .arg(displayText(counted(std::ssize(damaged), "tensor")));
  return {{text.toStdString(), {{"drop", {{"match", matchField(patternsFor(result, damaged))}}}}}};
}

/// What lets a GGUF's tensors go into the reference's kind of file.
std::vector<Suggestion> offerDequantizing(const Checkpoint& result, const Checkpoint& reference) {
  const auto isInBlocks = [](const Entry& entry) { return info(entry.tensor->dtype()).kind == DTypeKind::Block; };
  if (reference.origin().format == "gguf" || std::ranges::none_of(result.entries(), isInBlocks)) return {};
  const auto largest =
      std::ranges::max_element(reference.entries(), {}, [](const Entry& entry) { return entry.tensor->count(); });
  const DType wanted = largest == reference.entries().end() ? DType::F32 : largest->tensor->dtype();
  const std::string dtype(nameOf(wanted == DType::BF16 || wanted == DType::F16 ? wanted : DType::F32));
  const QString text =
      AdvicePanel::tr("Cast to %1, since only a GGUF can hold quantized blocks.").arg(displayText(dtype));
  return {{text.toStdString(), {{"cast", {{"dtype", dtype}}}}}};
}

}  // namespace

AdvicePanel::AdvicePanel(Document& document)
    : document_(document),
      suggestionRow_(new QWidget),
      text_(new QLabel),
      addAll_(makeButton({}, "addAllSuggestions",
                         [this] {
                           if (!isStale_) document_.addSteps(outlook_.advice.recipe(), tr("Add Suggestions"));
                         })),
      doubts_((new Label)->wrapping()) {
  setObjectName("advice");
  text_->setObjectName("suggestion");
  text_->setTextFormat(Qt::RichText);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  text_->setWordWrap(true);
  text_->setMinimumWidth(100);
  doubts_->setObjectName("doubts");
  QPushButton* dismiss = makeLink(tr("Not now"), "dismissSuggestion", [this] {
    dismissed_.insert(next()->text);
    showOutlook();
  });
  QPushButton* add = makeButton(tr("Add step"), "addSuggestion", [this] { takeSuggestion(); });
  QHBoxLayout* row = makeRow({dismiss, addAll_, add});
  row->insertWidget(0, text_, 1);
  suggestionRow_->setLayout(row);
  body()->addWidget(suggestionRow_);
  body()->addWidget(doubts_);
  hide();
  // The old advice stays in view until the new is there, so that the table does not jump, but cannot be taken.
  connect(&document, &Document::recipeChanged, this, [this] {
    job_.abandon();
    isStale_ = true;
  });
}

AdvicePanel::Outlook AdvicePanel::lookAt(const Checkpoint& result, const std::optional<Checkpoint>& reference,
                                         Progress& progress) {
  Outlook outlook;
  outlook.offers = offerDroppingDamage(result);
  if (!outlook.offers.empty()) return outlook;
  if (!reference) {
    outlook.advice = suggestUnwrapping(result, progress);
    if (outlook.advice.suggestions.empty()) outlook.offers = offerTies(result, progress);
    return outlook;
  }
  outlook.advice = suggestFit(result, *reference, progress);
  if (!outlook.advice.suggestions.empty()) return outlook;
  outlook.offers = offerDequantizing(result, *reference);
  if (result.origin().sideFiles.empty() && reference->config().is_object() && Fit(result, *reference).loads()) {
    outlook.offers.push_back({tr("Conform to %1, which gives an exported folder its config and tokenizer.")
                                  .arg(QString::fromStdString(inQuotes(reference->origin().title)))
                                  .toStdString(),
                              {{"conform", {{"reference", reference->origin().path.string()}, {"strict", true}}}}});
  }
  std::ranges::move(offerTies(result, progress), std::back_inserter(outlook.offers));
  return outlook;
}

void AdvicePanel::refresh() {
  isStale_ = true;
  const auto show = [this](Outlook outlook) {
    // Whoever has untied something does not want to be offered ties.
    if (std::ranges::count(document_.recipe(), "untie", &Step::op) > 0) {
      std::erase_if(outlook.offers, [](const Suggestion& offer) { return offer.steps.front().op == "tie"; });
    }
    outlook_ = std::move(outlook);
    isStale_ = false;
    showOutlook();
  };
  job_.start(
      tr("Looking for suggestions"),
      [result = document_.result(), reference = document_.reference()](Progress& progress) {
        return lookAt(result, reference, progress);
      },
      show,
      [show](const JobFailure& failure) {
        Outlook outlook;
        if (!failure.stopped) outlook.advice.doubts.push_back({Severity::Warning, "", failure.message.toStdString()});
        show(outlook);
      });
}

bool AdvicePanel::takeSuggestion() {
  if (isStale_ || !next()) return false;
  document_.addSteps(next()->steps, tr("Add Suggestion"));
  return true;
}

const Suggestion* AdvicePanel::next() const {
  const auto isWanted = [this](const Suggestion& suggestion) { return !dismissed_.contains(suggestion.text); };
  const std::vector<Suggestion>& needed = outlook_.advice.suggestions;
  if (!needed.empty()) return isWanted(needed.front()) ? &needed.front() : nullptr;
  const auto offer = std::ranges::find_if(outlook_.offers, isWanted);
  return offer == outlook_.offers.end() ? nullptr : &*offer;
}

void AdvicePanel::showOutlook() {
  constexpr qsizetype kMostDoubts = 3;
  const Suggestion* suggestion = next();
  suggestionRow_->setVisible(suggestion);
  if (suggestion) {
    const QString text = displayText(suggestion->text);
    text_->setText(withNamesInBold(tr("Suggestion: %1").arg(text.left(1).toLower() + text.mid(1))));
  }
  addAll_->setText(tr("Add all %1").arg(outlook_.advice.suggestions.size()));
  addAll_->setVisible(outlook_.advice.suggestions.size() > 1);
  QStringList all;
  for (const Suggestion& each : outlook_.advice.suggestions) all << displayText(each.text);
  addAll_->setToolTip(plainTooltip(all.mid(0, 30).join('\n')));

  QStringList doubts;
  for (const Finding& doubt : outlook_.advice.doubts)
    doubts << markOf(doubt.severity) + " " + displayText(doubt.message);
  doubts_->setToolTip(doubts.size() > kMostDoubts ? plainTooltip(doubts.mid(0, 30).join('\n')) : QString());
  if (doubts.size() > kMostDoubts)
    doubts = doubts.first(kMostDoubts) << tr("And %1 more.").arg(doubts.size() - kMostDoubts);
  doubts_->showText(doubts.join('\n'), Tone::Normal);
  setTone(this, suggestion ? Tone::Accent : Tone::Warning);
  setVisible(suggestion || !doubts.isEmpty());
}

}  // namespace weighbridge::ui
