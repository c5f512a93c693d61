#include "ui/convert/exporter.h"

#include <QApplication>
#include <QClipboard>

#include "core/base/text.h"
#include "core/edit/command_line.h"
#include "core/export/run_export.h"
#include "ui/convert/result_bar.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

Exporter::Exporter(Workspace& workspace, Document& document, Banner* banner, ResultBar* bar,
                   std::function<Findings()> cautions)
    : QObject(banner),
      workspace_(workspace),
      document_(document),
      banner_(banner),
      bar_(bar),
      cautions_(std::move(cautions)) {
  connect(bar, &ResultBar::exportRequested, this, &Exporter::ask);
}

bool Exporter::confirmStepsWork() {
  const std::string problem = document_.evaluation().problem();
  if (!document_.isEvaluated()) {
    banner_->say(tr("The steps are still being applied."), Tone::Warning);
  } else if (!problem.empty()) {
    banner_->say(tr("Fix or switch off the failing step first. %1").arg(displayText(problem)), Tone::Error);
  }
  return document_.isEvaluated() && problem.empty();
}

void Exporter::copyAsCommand() {
  copyCommand(bar_->nextExport());
}

void Exporter::copyCommand(const ExportChoice& choice) {
  if (!confirmStepsWork()) return;
  const std::string command = conversionCommand(document_.path(), document_.recipe(), choice.options, choice.verify);
  QApplication::clipboard()->setText(QString::fromStdString(command));
  banner_->say(tr("Copied the command. It writes to %1.").arg(displayText(choice.options.target.string())), Tone::Good);
}

void Exporter::ask() {
  if (isRunning()) return banner_->say(tr("An export is still running."), Tone::Warning);
  if (!confirmStepsWork()) return;
  auto* dialog =
      new ExportDialog(document_.source(), document_.result(), bar_->nextExport(), cautions_(), banner_->window());
  connect(dialog, &ExportDialog::confirmed, this,
          [this, result = document_.result(), recipe = document_.recipe()](const ExportPlan& plan,
                                                                           const ExportChoice& choice) {
            bar_->rememberExport(choice);
            start(plan, result, recipe, choice.verify);
          });
  connect(dialog, &ExportDialog::commandRequested, this, &Exporter::copyCommand);
  connect(dialog, &ExportDialog::castRequested, this, [this](const ExportChoice& choice) {
    bar_->rememberExport(choice);
    connect(&document_, &Document::evaluated, this, &Exporter::ask, Qt::SingleShotConnection);
    document_.addStep({"cast", {{"dtype", "F32"}}});
  });
  dialog->open();
}

void Exporter::start(const ExportPlan& plan, const Checkpoint& result, const Recipe& recipe, bool verify) {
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
        bar_->setExporting(isRunning());
        banner_->say(failure.stopped ? tr("The export was stopped. Nothing was written.")
                                     : tr("Not exported. %1").arg(failure.message),
                     failure.stopped ? Tone::Warning : Tone::Error);
      });
  bar_->setExporting(isRunning());
  banner_->showMessage(tr("Exporting to %1…").arg(displayText(plan.target.string())), Tone::Accent,
                       {{tr("Cancel"), [this] { exporting_.stop(); }}});
}

void Exporter::showExported(const ExportPlan& plan, const Recipe& recipe, bool verified) {
  bar_->setExporting(isRunning());
  const QString message =
      tr("Exported %1 to %2.").arg(displayText(formatBytes(plan.totals.bytes)), displayText(plan.target.string())) +
      (verified ? tr(" Verified: every byte matches the preview.") : QString());
  if (plan.replacesSource) {
    document_.reloadWithoutSteps();
    return banner_->say(message, Tone::Good);
  }
  document_.markExported(recipe);
  const auto openResult = [this, target = plan.target] {
    workspace_.open(target)->reload();
    workspace_.setMode(Mode::Inspect);
  };
  std::vector<Banner::Action> actions{{tr("Open it"), openResult}};
  if (document_.hasUnsavedEdits()) actions.push_back({tr("Save the recipe…"), [this] { emit recipeSaveRequested(); }});
  banner_->say(message, Tone::Good, actions);
}

}  // namespace weighbridge::ui
