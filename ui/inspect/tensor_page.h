#pragma once

#include "core/analysis/vocabulary.h"
#include "ui/inspect/elements_card.h"
#include "ui/inspect/value_scan.h"
#include "ui/plots/histogram_view.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The page for one tensor: what it is, its statistics, its histogram and its elements.
class TensorPage : public QWidget {
  Q_OBJECT
 public:
  TensorPage(Document& document, const ValueScan& scan);

  void showEntry(const Entry& entry);
  /// Does nothing unless that tensor is the one shown.
  void goTo(const std::string& name, const Shape& index);
  ElementsCard* elements() const { return elements_; }

 private:
  Card* makeHistogramCard();
  QPushButton* makeSaveButton();
  void showStatistics();
  void showQuantiles();
  void showHandles();
  void showRemark();
  void showTokens();

  Document& document_;
  const ValueScan& scan_;
  std::string name_;
  TensorPtr tensor_;
  /// Read when a table of tokens is first shown.
  std::shared_ptr<const Vocabulary> vocabulary_;
  QString quantiles_;
  Label* title_;
  Label* subtitle_;
  Banner* remark_;
  FigureStrip* figures_;
  HistogramView* histogram_;
  ElementsCard* elements_;
  Card* histogramCard_;
  Job readingTokens_;
};

}  // namespace weighbridge::ui
