#pragma once

#include "ui/document/document.h"
#include "ui/plots/histogram_view.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The page for one tensor: what it is, its statistics and its histogram.
class TensorPage : public QWidget {
  Q_OBJECT
 public:
  explicit TensorPage(Document& document);

  void showEntry(const Entry& entry);

 private:
  Card* makeHistogramCard();
  void showStatistics();

  Document& document_;
  TensorPtr tensor_;
  Label* title_;
  Label* subtitle_;
  Banner* remark_;
  FigureStrip* figures_;
  HistogramView* histogram_;
};

}  // namespace weighbridge::ui
