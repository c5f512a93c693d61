#pragma once

#include "ui/convert/export_dialog.h"
#include "ui/document/workspace.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class ResultBar;

/// Takes a document from the export dialog to the written files, and says in the banner how that went.
class Exporter : public QObject {
  Q_OBJECT
 public:
  /// `cautions` gives what the page warns of, for the dialog to repeat.
  Exporter(Workspace& workspace, Document& document, Banner* banner, ResultBar* bar,
           std::function<Findings()> cautions);

  void ask();
  void copyAsCommand();
  bool isRunning() const { return exporting_.isRunning(); }

 signals:
  void recipeSaveRequested();

 private:
  /// Says why not, if they do not.
  bool confirmStepsWork();
  void copyCommand(const ExportChoice& choice);
  void start(const ExportPlan& plan, const Checkpoint& result, const Recipe& recipe, bool verify);
  void showExported(const ExportPlan& plan, const Recipe& recipe, bool verified);

  Workspace& workspace_;
  Document& document_;
  Banner* banner_;
  ResultBar* bar_;
  std::function<Findings()> cautions_;
  Job exporting_;
};

}  // namespace weighbridge::ui
