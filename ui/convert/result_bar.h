#pragma once

#include "core/formats/format.h"
#include "ui/convert/export_dialog.h"
#include "ui/document/workspace.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The row under the preview: what becomes of the tensors, and what to do with the result.
class ResultBar : public Card {
  Q_OBJECT
 public:
  ResultBar(Workspace& workspace, Document& document);

  /// Takes in the document's result.
  void refresh();
  void setExporting(bool isExporting);
  /// The last export's answers, in the format that is chosen now.
  ExportChoice nextExport() const;
  void rememberExport(const ExportChoice& choice);

 signals:
  void exportRequested();

 private:
  /// What an export in the chosen format would write. Made off the UI thread.
  struct Forecast;

  /// Null stands for a Hugging Face folder. Until one is set, it is the source's, or what the reference calls for.
  const Format* format() const;
  void setFormat(const Format* format);
  void forecast();
  void showForecast(const Forecast& forecast);
  void fillCompareMenu();
  void compareWith(Document* other, bool original);

  Workspace& workspace_;
  Document& document_;
  std::optional<const Format*> chosenFormat_;
  std::optional<ExportChoice> lastExport_;
  bool isExporting_ = false;
  bool forecastIsDue_ = false;
  std::shared_ptr<const Forecast> forecast_;
  Label* counts_;
  Label* sizes_;
  QPushButton* compare_;
  QPushButton* compareWithReference_;
  QPushButton* format_;
  QPushButton* export_;
  Job forecasting_;
};

}  // namespace weighbridge::ui
