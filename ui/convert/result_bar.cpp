#include "ui/convert/result_bar.h"

#include "core/base/text.h"
#include "core/edit/accounting.h"
#include "ui/convert/field_text.h"
#include "ui/document/checkpoint_menu.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

QString shortTitleOf(const Format* format) {
  return format ? displayText(format->title) : ResultBar::tr("Hugging Face folder");
}

}  // namespace

struct ResultBar::Forecast {
  struct Question {
    Checkpoint result;
    const Format* format;
    TieMode ties;

    bool operator==(const Question&) const = default;
    ExportPlan plan() const {
      return planContents(result, {fmt::format("model{}", format ? format->extensions.front() : ""), ties});
    }
  };

  Forecast(const Checkpoint& source, Question asked, const ExportPlan& plan)
      : question(std::move(asked)),
        accounting(source, question.result, plan.totals),
        sizes(source.totals().bytesText() + " → " + plan.totals.bytesText()),
        copiesTies(accounting.tied < question.result.totals().aliases),
        refusal(plan.refusal()) {}

  Question question;
  Accounting accounting;
  std::string sizes;
  bool copiesTies;
  std::string refusal;
};

ResultBar::ResultBar(Workspace& workspace, Document& document)
    : workspace_(workspace),
      document_(document),
      counts_((new Label({}, TextStyle::Strong))->eliding(Qt::ElideRight)),
      sizes_((new Label)->eliding(Qt::ElideRight)),
      compare_(makeMenuButton(tr("Compare with"), "compareWith")),
      compareWithReference_(
          makeButton({}, "compareWithReference", [this] { compareWith(document_.referenceDocument(), true); })),
      format_(makeMenuButton({}, "resultFormat")),
      export_(makePrimaryButton(tr("Export…"), "export", [this] { emit exportRequested(); })) {
  counts_->setObjectName("convertCounts");
  sizes_->setObjectName("convertSizes");
  format_->setAccessibleName(tr("Export format"));
  std::vector<const Format*> formats{nullptr};
  std::ranges::copy(allFormats(), std::back_inserter(formats));
  for (const Format* format : formats) {
    QAction* action = format_->menu()->addAction(shortTitleOf(format), this, [this, format] { setFormat(format); });
    action->setObjectName("format_" + displayText(format ? format->name : "folder"));
    if (format) action->setToolTip(plainTooltip(displayText(format->summary)));
  }
  QPushButton* inspect = makeButton(tr("Inspect result"), "inspectResult", [this] {
    document_.setShowsOriginal(false);
    workspace_.setMode(Mode::Inspect);
  });
  QHBoxLayout* row = makeRow({inspect, compare_, compareWithReference_, format_, export_});
  row->insertLayout(0, makeColumn({counts_, sizes_}, 0), 1);
  body()->addLayout(row);
  connect(compare_->menu(), &QMenu::aboutToShow, this, &ResultBar::fillCompareMenu);
}

void ResultBar::fillCompareMenu() {
  QMenu* menu = compare_->menu();
  emptyMenu(menu);
  QAction* original = menu->addAction(tr("The O&riginal"), this, [this] { compareWith(&document_, true); });
  original->setObjectName("compareWithOriginal");
  original->setEnabled(!document_.recipe().empty());
  addCheckpointChoices(menu, workspace_, [this](const Path& path) {
    Document* other = workspace_.open(path);
    workspace_.setCurrent(&document_);
    compareWith(other, other == &document_);
  });
}

void ResultBar::compareWith(Document* other, bool original) {
  workspace_.compare({other, original && !other->recipe().empty()}, {&document_});
}

void ResultBar::forecast() {
  // A plan cannot be stopped, so while steps are typed only one is made at a time.
  forecastIsDue_ = forecasting_.isRunning();
  if (forecastIsDue_) return;
  const Forecast::Question question{document_.result(), format(), lastExport_.value_or(ExportChoice()).options.ties};
  if (forecast_ && forecast_->question == question) return showForecast(*forecast_);
  forecasting_.start(
      {},
      [source = document_.source(), question](Progress&) {
        return std::make_shared<const Forecast>(source, question, question.plan());
      },
      [this](std::shared_ptr<const Forecast> made) {
        forecast_ = std::move(made);
        forecast();
      },
      [this](const JobFailure& failure) {
        forecastIsDue_ ? forecast() : sizes_->showText(failure.message, Tone::Error);
      });
}

void ResultBar::showForecast(const Forecast& forecast) {
  QStringList lines{displayText(forecast.accounting.headline())};
  for (const std::string& line : forecast.accounting.drops()) lines << displayText(line);
  counts_->setText(lines.front());
  counts_->setToolTip(plainTooltip(lines.join('\n')));

  const std::vector<StepOutcome>& steps = document_.evaluation().steps;
  const auto failed = std::ranges::find_if(steps, [](const StepOutcome& one) { return !one.problem.empty(); });
  if (failed != steps.end() && lacksAField(failed->step)) {
    sizes_->showText(tr("Step %1 is not filled in yet.").arg(failed - steps.begin() + 1), Tone::Muted);
  } else if (failed != steps.end()) {
    sizes_->showText(displayText(document_.evaluation().problem()), Tone::Error);
  } else if (!forecast.refusal.empty()) {
    sizes_->showText(withoutOptions(messageText(forecast.refusal)).section('\n', 0, 0), Tone::Error);
  } else {
    const QString sizes = displayText(forecast.sizes);
    sizes_->showText(forecast.copiesTies ? tr("%1, with ties written as copies").arg(sizes) : sizes, Tone::Muted);
  }
}

void ResultBar::setExporting(bool isExporting) {
  isExporting_ = isExporting;
  export_->setEnabled(document_.evaluation().problem().empty() && !isExporting);
}

void ResultBar::refresh() {
  constexpr int kWidestTitle = 100;
  forecast();
  setExporting(isExporting_);
  format_->setText(shortTitleOf(format()));
  const Document* reference = document_.referenceDocument();
  compare_->setHidden(reference);
  compareWithReference_->setVisible(reference);
  if (!reference) return;
  compareWithReference_->setText(
      tr("Compare with %1")
          .arg(withoutMnemonics(fontMetrics().elidedText(reference->title(), Qt::ElideMiddle, kWidestTitle))));
}

const Format* ResultBar::format() const {
  if (chosenFormat_) return *chosenFormat_;
  const Origin& origin = document_.result().origin();
  const std::optional<Checkpoint> reference = document_.reference();
  if (origin.format == "gguf" && reference && reference->origin().format != "gguf") return nullptr;
  const auto same = std::ranges::find(allFormats(), origin.format, &Format::name);
  return same != allFormats().end() && (origin.folder.empty() || origin.format == "gguf") ? *same : nullptr;
}

ExportChoice ResultBar::nextExport() const {
  ExportChoice choice = lastExport_.value_or(ExportChoice());
  if (!lastExport_ || formatOfOutput(choice.options.target) != format()) {
    choice.options = {suggestedTarget(document_.source().origin(), format()), choice.options.ties};
  }
  return choice;
}

void ResultBar::rememberExport(const ExportChoice& choice) {
  lastExport_ = choice;
  setFormat(formatOfOutput(choice.options.target));
}

void ResultBar::setFormat(const Format* format) {
  chosenFormat_ = format;
  refresh();
}

}  // namespace weighbridge::ui
