#include "ui/convert/convert_view.h"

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
    : document_(document),
      banner_(new Banner("convertBanner")),
      steps_(new StepsPanel(workspace, document)),
      presets_(new PresetMenu(document, steps_->presetButton()->menu())),
      fit_(new FitBar(workspace, document)),
      advice_(new AdvicePanel(document)),
      preview_(new PreviewPanel(document, actions)),
      audit_(new AuditCard(workspace, document)),
      result_(new ResultBar(workspace, document)),
      recipeFiles_(new RecipeFiles(document, banner_)),
      exporter_(new Exporter(workspace, document, banner_, result_, [this] { return cautions(); })) {
  steps_->footer()->addWidget(makeButton(tr("Open…"), "openRecipe", [this] { recipeFiles_->askToOpen(); }));
  steps_->footer()->addWidget(makeButton(tr("Save…"), "saveRecipe", [this] { recipeFiles_->askToSave(); }));
  steps_->footer()->addWidget(makeButton(tr("Copy as command"), "copyCommand", [this] { exporter_->copyAsCommand(); }));
  steps_->footer()->addStretch();
  fit_->row()->addWidget(preview_->filters());
  auto* right = new QWidget;
  QVBoxLayout* column = makeColumn({fit_, advice_, preview_, audit_, banner_, result_});
  column->setStretchFactor(preview_, 1);
  right->setLayout(column);
  setLayout(makeColumn({makeSplitter(steps_, right, 340, "convert")}));
  setFocusProxy(preview_);

  connect(&document, &Document::evaluated, this, &ConvertView::refresh);
  // What the banner said was about other steps.
  connect(&document, &Document::recipeChanged, this, [this] {
    if (!exporter_->isRunning()) banner_->hide();
  });
  connect(&document, &Document::referenceChanged, this, &ConvertView::refresh);
  connect(steps_, &StepsPanel::selectionChanged, this, [this] { preview_->setHighlightedStep(steps_->selected()); });
  connect(exporter_, &Exporter::recipeSaveRequested, recipeFiles_, &RecipeFiles::askToSave);
  connect(preview_, &PreviewPanel::rebuilt, fit_, &FitBar::showFit);
  connect(presets_, &PresetMenu::remarked, this,
          [this](const QString& message, Severity severity) { banner_->say(message, toneOf(severity)); });
}

void ConvertView::addStep(const StepKind& kind) {
  steps_->add(kind);
}

void ConvertView::addPreset(const Preset& preset) {
  presets_->choose(preset);
}

void ConvertView::askForReference() {
  fit_->askForReference();
}

void ConvertView::takeSuggestion() {
  if (!advice_->takeSuggestion()) banner_->say(tr("There is no suggestion to take just now."), Tone::Warning);
}

void ConvertView::showEvent(QShowEvent* /*event*/) {
  refresh();
}

void ConvertView::hideEvent(QHideEvent* /*event*/) {
  measuring_.abandon();
}

void ConvertView::refresh() {
  if (!isVisible()) return;
  result_->refresh();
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
  banner_->say(tr("Applying the steps was stopped, so the preview is out of date."), Tone::Warning,
               {{tr("Apply them"), apply}});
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

Findings ConvertView::cautions() const {
  Findings all = audit_->advice();
  if (!fit_->misfits().isEmpty()) all.push_back({Severity::Warning, "", fit_->misfits().toStdString()});
  return all;
}

}  // namespace weighbridge::ui
