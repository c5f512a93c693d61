#pragma once

#include <QTimer>
#include <QWidget>

#include "core/analysis/distribution.h"
#include "ui/jobs/job.h"
#include "ui/plots/histogram_marks.h"
#include "ui/widgets/label.h"

class QCustomPlot;

namespace weighbridge::ui {

/// The exact histogram of one tensor, or of several overlaid. Zooming counts the visible range again, in as many bins.
class HistogramView : public QWidget {
  Q_OBJECT
 public:
  struct Series {
    TensorPtr tensor;
    Tone tone = Tone::Accent;

    bool operator==(const Series&) const = default;
  };

  HistogramView();

  void setSeries(std::vector<Series> series);
  void setLogScale(bool logarithmic);
  void setBinCount(int bins);
  /// Shows every value again.
  void fit();

  HistogramMarks* marks() const { return marks_; }

  /// One for each series, once `measured` has been emitted.
  const std::vector<Distribution>& distributions() const { return *distributions_; }
  const std::vector<Histogram>& histograms() const { return histograms_; }

 signals:
  void measured();
  void failed(const QString& message);
  /// Describes the bin under the pointer; empty when there is none.
  void hovered(const QString& text);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void resizeEvent(QResizeEvent* /*event*/) override { redraw(); }

 private:
  std::pair<double, double> fullRange() const;
  void rebin(double low, double high);
  void redraw();
  void recolour();
  void showMessage(const QString& message);
  bool handleKey(int key);
  QString describeBinAt(double value) const;

  QCustomPlot* plot_;
  HistogramMarks* marks_;
  Label* message_;
  std::vector<Series> series_;
  std::shared_ptr<const std::vector<Distribution>> distributions_;
  std::vector<Histogram> histograms_;
  bool logarithmic_ = true;
  int bins_ = 128;
  QTimer rebinDelay_;
  Job job_;
};

}  // namespace weighbridge::ui
