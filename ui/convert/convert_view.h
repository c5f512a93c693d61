#pragma once

#include "core/export/export_plan.h"
#include "ui/document/selection_actions.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// Convert mode for one document: its steps, their preview, recipe files and the export.
class ConvertView : public QWidget {
  Q_OBJECT
 public:
  ConvertView(Workspace& workspace, Document& document, SelectionActions& actions);

  /// Replaces the steps, undoably.
  void loadRecipeFrom(const QString& path);
  /// Returns false, and says why in place, if the recipe was not saved.
  bool saveRecipeTo(const QString& path);
  void askToOpenRecipe();
  bool askToSaveRecipe();
  void askToExport();
  bool isExporting() const { return exporting_.isRunning(); }

 private:
  Card* makeFooter();
  void showTotals();
  void startExport(const ExportPlan& plan, const Recipe& recipe);
  void showExported(const ExportPlan& plan, const Recipe& recipe);
  void say(const QString& message, Tone tone, std::vector<Banner::Action> actions = {});

  Workspace& workspace_;
  Document& document_;
  QString recipePath_;
  Banner* banner_;
  Label* counts_;
  Label* sizes_;
  QPushButton* export_;
  Job loading_;
  Job exporting_;
};

}  // namespace weighbridge::ui
