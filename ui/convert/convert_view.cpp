#include "ui/convert/convert_view.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>

#include "core/base/text.h"
#include "core/edit/command_line.h"
#include "core/export/run_export.h"
#include "ui/convert/advice_panel.h"
#include "ui/convert/fit_bar.h"
#include "ui/convert/preset_menu.h"
#include "ui/convert/preview_panel.h"
#include "ui/convert/result_bar.h"
#include "ui/convert/steps_panel.h"
#include "ui/lora/audit_card.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

ConvertView::ConvertView(Workspace& workspace, Document& document, SelectionActions& actions)
    : workspace_(workspace),
      document_(document),
      banner_(new Banner("convertBanner")),
      steps_(new StepsPanel(workspace, document)),
      presets_(new PresetMenu(document, steps_->presetButton()->menu())),
      fit_(new FitBar(workspace, document)),
      advice_(new AdvicePanel(document)),
      preview_(new PreviewPanel(document, actions)),
      result_(new ResultBar(workspace, document)) {
  steps_->footer()->addWidget(makeButton(tr("Open…"), "openRecipe", [this] { askToOpenRecipe(); }));
  steps_->footer()->addWidget(makeButton(tr("Save…"), "saveRecipe", [this] { askToSaveRecipe(); }));
  steps_->footer()->addWidget(makeButton(tr("Copy as command"), "copyCommand", [this] { copyAsCommand(); }));
  steps_->footer()->addStretch();
  fit_->row()->addWidget(preview_->filters());
  auto* right = new QWidget;
  QVBoxLayout* column = makeColumn({fit_, advice_, preview_, new AuditCard(workspace, document), banner_, result_});
  column->setStretchFactor(preview_, 1);
  right->setLayout(column);
  setLayout(makeColumn({makeSplitter(steps_, right, 340, "convert")}));
  setFocusProxy(preview_);

  connect(&document, &Document::evaluated, this, &ConvertView::refresh);
  connect(&document, &Document::referenceChanged, this, &ConvertView::refresh);
  connect(steps_, &StepsPanel::selectionChanged, this, [this] { preview_->setHighlightedStep(steps_->selected()); });
  connect(result_, &ResultBar::exportRequested, this, &ConvertView::askToExport);
  connect(preview_, &PreviewPanel::rebuilt, this, [this](const Preview& preview) {
    fit_->showFit(preview.fit ? &*preview.fit : nullptr);
    result_->showAccounting(preview.accounting);
  });
  connect(presets_, &PresetMenu::remarked, this,
          [this](const QString& message, Severity severity) { say(message, toneOf(severity)); });
}

void ConvertView::addStep(const StepKind& kind) {
  steps_->add(kind);
}

void ConvertView::askForPreset() {
  steps_->presetButton()->showMenu();
}

void ConvertView::askForReference() {
  fit_->askForReference();
}

void ConvertView::showEvent(QShowEvent* /*event*/) {
  refresh();
}

void ConvertView::hideEvent(QHideEvent* /*event*/) {
  measuring_.abandon();
}

void ConvertView::refresh() {
  if (!isVisible()) return;
  result_->showState(isExporting());
  previewCasts();
  presets_->refresh();
  if (document_.isEvaluated()) advice_->refresh();
  // A document that has just opened shows itself before it starts on its steps.
  QMetaObject::invokeMethod(this, &ConvertView::sayIfOutOfDate, Qt::QueuedConnection);
}

void ConvertView::sayIfOutOfDate() {
  if (document_.state() != Document::State::Ready || document_.isEvaluated() || document_.isEvaluating()) return;
  const auto apply = [this] {
    banner_->hide();
    document_.evaluate();
  };
  say(tr("Applying the steps was stopped, so the preview is out of date."), Tone::Warning, {{tr("Apply them"), apply}});
}

void ConvertView::previewCasts() {
  const bool isNeeded = CastPreview::isNeededFor(document_.evaluation());
  measuring_.abandon();
  steps_->showCasts(nullptr, isNeeded ? tr("Measuring what it loses…") : QString());
  if (!isNeeded) return preview_->setCasts(nullptr);
  // What is known of the tensors that have not changed stays in the table meanwhile.
  preview_->rebuild();
  measuring_.start(
      tr("Measuring what the cast loses"),
      [evaluation = document_.evaluation()](Progress& progress) {
        return std::make_shared<const CastPreview>(evaluation, progress);
      },
      [this](std::shared_ptr<const CastPreview> casts) {
        steps_->showCasts(casts.get(), {});
        preview_->setCasts(std::move(casts));
      },
      [this](const JobFailure&) { steps_->showCasts(nullptr, tr("Not measured")); });
}

ExportChoice ConvertView::nextExport() const {
  ExportChoice choice = lastExport_.value_or(ExportChoice());
  if (!lastExport_ || formatOfOutput(choice.options.target) != result_->format()) {
    choice.options = {suggestedTarget(document_.source().origin(), result_->format()), choice.options.ties};
  }
  return choice;
}

void ConvertView::rememberExport(const ExportChoice& choice) {
  lastExport_ = choice;
  result_->setFormat(formatOfOutput(choice.options.target));
}

bool ConvertView::confirmStepsWork() {
  const std::string problem = document_.evaluation().problem();
  if (!document_.isEvaluated()) {
    say(tr("The steps are still being applied."), Tone::Warning);
  } else if (!problem.empty()) {
    say(tr("Fix or switch off the failing step first. %1").arg(displayText(problem)), Tone::Error);
  }
  return document_.isEvaluated() && problem.empty();
}

void ConvertView::copyCommand(const ExportChoice& choice) {
  if (!confirmStepsWork()) return;
  const std::string command = conversionCommand(document_.path(), document_.recipe(), choice.options, choice.verify);
  QApplication::clipboard()->setText(QString::fromStdString(command));
  say(tr("Copied the command. It writes to %1.").arg(displayText(choice.options.target.string())), Tone::Good);
}

void ConvertView::say(const QString& message, Tone tone, std::vector<Banner::Action> actions) {
  actions.push_back({tr("Dismiss"), [this] { banner_->hide(); }});
  banner_->showMessage(message, tone, actions);
}

void ConvertView::askToOpenRecipe() {
  const QString path =
      QFileDialog::getOpenFileName(this, tr("Open Recipe"), recipePath_, tr("Recipes (*.json);;All files (*)"));
  if (!path.isEmpty()) loadRecipeFrom(path);
}

void ConvertView::loadRecipeFrom(const QString& path) {
  loading_.start(
      {}, [file = toPath(path)](Progress&) { return loadRecipe(file); },
      [this, path](const Recipe& recipe) {
        recipePath_ = path;
        banner_->hide();
        document_.setRecipe(recipe, tr("Open Recipe"));
        document_.markKept(recipe);
      },
      [this](const JobFailure& failure) { say(failure.message, Tone::Error); });
}

bool ConvertView::askToSaveRecipe() {
  QFileDialog dialog(this, tr("Save Recipe"), recipePath_.isEmpty() ? "recipe.json" : recipePath_,
                     tr("Recipes (*.json)"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("json");
  return dialog.exec() == QDialog::Accepted && saveRecipeTo(dialog.selectedFiles().front());
}

bool ConvertView::saveRecipeTo(const QString& path) {
  try {
    saveRecipe(document_.recipe(), toPath(path));
  } catch (const Error& error) {
    say(messageText(error.what()), Tone::Error);
    workspace_.setMode(Mode::Convert);
    return false;
  }
  recipePath_ = path;
  document_.markKept(document_.recipe());
  say(tr("Saved the recipe as %1.").arg(path), Tone::Good);
  return true;
}

void ConvertView::askToExport() {
  if (isExporting()) return say(tr("An export is still running."), Tone::Warning);
  if (!confirmStepsWork()) return;
  auto* dialog = new ExportDialog(document_.source(), document_.result(), nextExport(), this);
  connect(dialog, &ExportDialog::confirmed, this,
          [this, result = document_.result(), recipe = document_.recipe()](const ExportPlan& plan,
                                                                           const ExportChoice& choice) {
            rememberExport(choice);
            startExport(plan, result, recipe, choice.verify);
          });
  connect(dialog, &ExportDialog::commandRequested, this, &ConvertView::copyCommand);
  connect(dialog, &ExportDialog::castRequested, this, [this](const ExportChoice& choice) {
    rememberExport(choice);
    connect(&document_, &Document::evaluated, this, &ConvertView::askToExport, Qt::SingleShotConnection);
    document_.addStep({"cast", {{"dtype", "F32"}}});
  });
  dialog->open();
}

void ConvertView::startExport(const ExportPlan& plan, const Checkpoint& result, const Recipe& recipe, bool verify) {
  exporting_.start(
      tr("Exporting"),
      [plan, result, verify](Progress& progress) {
        runExport(plan, progress, [&](const Path& staged) {
          if (verify) verifyWritten(result, staged, progress);
        });
        return plan;
      },
      [this, recipe, verify](const ExportPlan& done) { showExported(done, recipe, verify); },
      [this](const JobFailure& failure) {
        result_->showState(isExporting());
        say(failure.stopped ? tr("The export was stopped. Nothing was written.")
                            : tr("Not exported. %1").arg(failure.message),
            failure.stopped ? Tone::Warning : Tone::Error);
      });
  result_->showState(isExporting());
  banner_->showMessage(tr("Exporting to %1…").arg(displayText(plan.target.string())), Tone::Accent,
                       {{tr("Cancel"), [this] { exporting_.stop(); }}});
}

void ConvertView::showExported(const ExportPlan& plan, const Recipe& recipe, bool verified) {
  result_->showState(isExporting());
  const QString message =
      tr("Exported %1 to %2.").arg(displayText(formatBytes(plan.totals.bytes)), displayText(plan.target.string())) +
      (verified ? tr(" Verified: every byte matches the preview.") : QString());
  if (plan.replacesSource) {
    document_.reloadWithoutSteps();
    return say(message, Tone::Good);
  }
  document_.markKept(recipe);
  const auto openResult = [this, target = plan.target] {
    workspace_.open(target)->reload();
    workspace_.setMode(Mode::Inspect);
  };
  std::vector<Banner::Action> actions{{tr("Open it"), openResult}};
  if (!recipe.empty() && recipePath_.isEmpty())
    actions.push_back({tr("Save the recipe…"), [this] { askToSaveRecipe(); }});
  say(message, Tone::Good, actions);
}

}  // namespace weighbridge::ui
