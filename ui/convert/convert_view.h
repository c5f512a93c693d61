#pragma once

#include "ui/convert/export_dialog.h"
#include "ui/document/selection_actions.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class AdvicePanel;
class FitBar;
class PresetMenu;
class PreviewPanel;
class ResultBar;
class StepsPanel;

/// Convert mode for one document: its steps, their preview, recipe files and the export.
class ConvertView : public QWidget {
  Q_OBJECT
 public:
  ConvertView(Workspace& workspace, Document& document, SelectionActions& actions);

  void addStep(const StepKind& kind);
  void askForPreset();
  void askForReference();
  void copyAsCommand() { copyCommand(nextExport()); }
  /// Replaces the steps, undoably.
  void loadRecipeFrom(const QString& path);
  void askToOpenRecipe();
  /// Returns false, and says why in place, if the recipe was not saved.
  bool askToSaveRecipe();
  void askToExport();
  bool isExporting() const { return exporting_.isRunning(); }

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  /// What follows from the result is worked out only while this view is showing.
  void refresh();
  void sayIfOutOfDate();
  void previewCasts();
  bool saveRecipeTo(const QString& path);
  /// The last export's, in the format that is chosen now.
  ExportChoice nextExport() const;
  void rememberExport(const ExportChoice& choice);
  /// Says why not, if they do not.
  bool confirmStepsWork();
  void copyCommand(const ExportChoice& choice);
  void startExport(const ExportPlan& plan, const Checkpoint& result, const Recipe& recipe, bool verify);
  void showExported(const ExportPlan& plan, const Recipe& recipe, bool verified);
  void say(const QString& message, Tone tone, std::vector<Banner::Action> actions = {});

  Workspace& workspace_;
  Document& document_;
  QString recipePath_;
  Banner* banner_;
  StepsPanel* steps_;
  PresetMenu* presets_;
  FitBar* fit_;
  AdvicePanel* advice_;
  PreviewPanel* preview_;
  ResultBar* result_;
  std::optional<ExportChoice> lastExport_;
  Job measuring_;
  Job loading_;
  Job exporting_;
};

}  // namespace weighbridge::ui
