#pragma once

#include <QComboBox>
#include <optional>

#include "core/analysis/spectrum.h"
#include "ui/jobs/job.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"

class QCustomPlot;

namespace weighbridge::ui {

/// Leading singular values and the stable rank, with a line of figures and controls below the plot.
class SpectrumView : public QWidget {
  Q_OBJECT
 public:
  SpectrumView();

  /// Computed in the background once the view is visible. Null shows nothing.
  void setTensor(TensorPtr tensor);
  /// For singular values that the caller has worked out.
  void setSpectrum(Spectrum spectrum);
  const std::optional<Spectrum>& spectrum() const { return spectrum_; }

 signals:
  void measured();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void compute();
  void showMessage(const QString& message);
  void redraw();
  /// With the value at this position, if there is one.
  void describe(int64_t position);

  QCustomPlot* plot_;
  Label* message_;
  Label* summary_;
  QPushButton* logScale_;
  QComboBox* count_;
  TensorPtr tensor_;
  std::optional<Spectrum> spectrum_;
  Job job_;
};

}  // namespace weighbridge::ui
