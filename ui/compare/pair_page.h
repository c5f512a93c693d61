#pragma once

#include <QButtonGroup>
#include <QStackedWidget>
#include <array>

#include "core/compare/comparison.h"
#include "ui/jobs/job.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class HeatmapView;
class HistogramView;
class PairFigures;
class SpectrumView;

/// One pair in depth: A, B and B − A as pictures, values and statistics, and the spectrum of the difference.
class PairPage : public Card {
  Q_OBJECT
 public:
  PairPage();

  void showPair(const Comparison& comparison, const ComparedPair& pair);
  void showNothing();

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

 private:
  /// In a low window, the histograms get a tab of their own and leave the height to the pictures.
  void arrange();
  QWidget* makePictures();
  QWidget* makeValues();
  /// A pane that is hidden while its side has no tensor.
  QWidget* captioned(QWidget* view, int side);
  void showTensors(std::array<TensorPtr, 3> tensors);
  void findLargest(const Difference& difference);

  /// A, B and B − A; null where there is none.
  std::array<TensorPtr, 3> tensors_;
  std::array<HeatmapView*, 3> heatmaps_{};
  /// The widgets that show each of the three.
  std::array<QList<QWidget*>, 3> panes_;
  weighbridge::Shape largestAt_;
  QPushButton* largest_;
  QButtonGroup* tabs_ = nullptr;
  QStackedWidget* views_;
  QWidget* pictures_;
  QWidget* histograms_;
  HistogramView* overlay_;
  HistogramView* deltaHistogram_;
  PairFigures* figures_;
  SpectrumView* spectrum_;
  Label* readout_;
  QString pictureReadout_;
  Job searching_;
};

}  // namespace weighbridge::ui
