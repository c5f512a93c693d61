#pragma once

#include "ui/document/document.h"
#include "ui/widgets/card.h"
#include "ui/widgets/share_bar.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// The page for the whole checkpoint or for a group: totals, types, findings and metadata.
class SummaryPage : public QWidget {
  Q_OBJECT
 public:
  explicit SummaryPage(Document& document);

  void showGroup(const std::string& prefix);
  /// Takes in the statistics that have arrived since.
  void refresh();

 private:
  struct Summary;

  void showSummary(const Summary& summary);
  void showFindings();
  void showMetadata();

  Document& document_;
  std::string prefix_;
  Findings findings_;
  Label* title_;
  Label* subtitle_;
  FigureStrip* figures_;
  ShareBar* types_;
  Card* findingsCard_;
  QVBoxLayout* findingRows_;
  Card* metadataCard_;
  CellListModel* metadata_;
  Job job_;
};

}  // namespace weighbridge::ui
