#include "ui/convert/convert_view.h"

#include <QFileDialog>

#include "core/base/text.h"
#include "core/export/run_export.h"
#include "ui/convert/export_dialog.h"
#include "ui/convert/preview_panel.h"
#include "ui/convert/steps_panel.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

ConvertView::ConvertView(Workspace& workspace, Document& document, SelectionActions& actions)
    : workspace_(workspace),
      document_(document),
      banner_(new Banner("convertBanner")),
      counts_((new Label({}, TextStyle::Strong))->eliding(Qt::ElideRight)),
      sizes_((new Label)->eliding(Qt::ElideRight)),
      export_(makePrimaryButton(tr("Export…"), "export", [this] { askToExport(); })) {
  auto* steps = new StepsPanel(document);
  steps->footer()->addWidget(makeButton(tr("Open…"), "openRecipe", [this] { askToOpenRecipe(); }));
  steps->footer()->addWidget(makeButton(tr("Save…"), "saveRecipe", [this] { askToSaveRecipe(); }));
  steps->footer()->addStretch();
  auto* preview = new PreviewPanel(document, actions);
  auto* right = new QWidget;
  QVBoxLayout* column = makeColumn({preview, banner_, makeFooter()});
  column->setStretchFactor(preview, 1);
  right->setLayout(column);
  setLayout(makeColumn({makeSplitter(steps, right, 340, "convert")}));
  setFocusProxy(preview);
  connect(&document, &Document::evaluated, this, &ConvertView::showTotals);
}

Card* ConvertView::makeFooter() {
  counts_->setObjectName("convertCounts");
  QHBoxLayout* row = makeRow({makeButton(tr("Inspect result"), "inspectResult",
                                         [this] {
                                           document_.setShowsOriginal(false);
                                           workspace_.setMode(Mode::Inspect);
                                         }),
                              export_});
  row->insertLayout(0, makeColumn({counts_, sizes_}, 0), 1);
  auto* footer = new Card;
  footer->body()->addLayout(row);
  return footer;
}

void ConvertView::showTotals() {
  const Totals& before = document_.source().totals();
  const Totals& after = document_.result().totals();
  counts_->setText(tr("%1 in → %2 written, %3 tied, %4 dropped")
                       .arg(displayText(counted(before.tensors, "tensor")),
                            displayText(formatExact(after.tensors - after.aliases)),
                            displayText(formatExact(after.aliases)),
                            displayText(formatExact(std::ssize(document_.result().parts().dropped)))));
  const std::string problem = document_.evaluation().problem();
  if (!problem.empty()) {
    sizes_->showText(displayText(problem), Tone::Error);
  } else {
    sizes_->showText(displayText(formatBytes(before.bytes) + " → " + formatBytes(after.bytes)), Tone::Muted);
  }
  export_->setEnabled(problem.empty() && !isExporting());
  if (document_.state() == Document::State::Ready && !document_.isEvaluated()) {
    say(tr("Applying the steps was stopped, so the preview is out of date."), Tone::Warning,
        {{tr("Apply them"), [this] {
            banner_->hide();
            document_.evaluate();
          }}});
  }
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
  if (!document_.isEvaluated()) return say(tr("The steps are still being applied."), Tone::Warning);
  if (const std::string problem = document_.evaluation().problem(); !problem.empty()) {
    return say(tr("Fix or switch off the failing step first. %1").arg(displayText(problem)), Tone::Error);
  }
  auto* dialog = new ExportDialog(document_.result(), this);
  connect(dialog, &ExportDialog::confirmed, this,
          [this, recipe = document_.recipe()](const ExportPlan& plan) { startExport(plan, recipe); });
  dialog->open();
}

void ConvertView::startExport(const ExportPlan& plan, const Recipe& recipe) {
  exporting_.start(
      tr("Exporting"),
      [plan](Progress& progress) {
        runExport(plan, progress);
        return plan;
      },
      [this, recipe](const ExportPlan& done) { showExported(done, recipe); },
      [this](const JobFailure& failure) {
        showTotals();
        say(failure.stopped ? tr("The export was stopped. Nothing was written.")
                            : tr("Not exported. %1").arg(failure.message),
            failure.stopped ? Tone::Warning : Tone::Error);
      });
  showTotals();
  banner_->showMessage(tr("Exporting to %1…").arg(displayText(plan.target.string())), Tone::Accent,
                       {{tr("Cancel"), [this] { exporting_.stop(); }}});
}

void ConvertView::showExported(const ExportPlan& plan, const Recipe& recipe) {
  showTotals();
  const QString message =
      tr("Exported %1 to %2.").arg(displayText(formatBytes(plan.totals.bytes)), displayText(plan.target.string()));
  if (plan.replacesSource) {
    document_.reloadWithoutSteps();
    return say(message, Tone::Good);
  }
  document_.markKept(recipe);
  const auto openResult = [this, target = plan.target] {
    workspace_.open(target)->reload();
    workspace_.setMode(Mode::Inspect);
  };
  say(message, Tone::Good, {{tr("Open it"), openResult}});
}

}  // namespace weighbridge::ui
