#pragma once

#include "core/edit/presets/preset.h"
#include "ui/convert/exporter.h"
#include "ui/convert/recipe_files.h"
#include "ui/document/selection_actions.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class AdvicePanel;
class AuditCard;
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
  void addPreset(const Preset& preset);
  void askForReference();
  void takeSuggestion();
  RecipeFiles& recipeFiles() const { return *recipeFiles_; }
  Exporter& exporter() const { return *exporter_; }

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  /// What follows from the result is worked out only while this view is showing.
  void refresh();
  void sayIfOutOfDate();
  void previewCasts();
  Findings cautions() const;

  Document& document_;
  Banner* banner_;
  StepsPanel* steps_;
  PresetMenu* presets_;
  FitBar* fit_;
  AdvicePanel* advice_;
  PreviewPanel* preview_;
  AuditCard* audit_;
  ResultBar* result_;
  RecipeFiles* recipeFiles_;
  Exporter* exporter_;
  Job measuring_;
};

}  // namespace weighbridge::ui
