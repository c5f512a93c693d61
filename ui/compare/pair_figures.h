#pragma once

#include "core/compare/comparison.h"
#include "ui/jobs/job.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// The statistics of A, B and B − A side by side. It reads only while it is showing.
class PairFigures : public TableView {
  Q_OBJECT
 public:
  PairFigures();

  /// Any may be null.
  void setTensors(std::array<TensorPtr, 3> tensors);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void measure();

  std::array<TensorPtr, 3> tensors_;
  Job job_;
};

}  // namespace weighbridge::ui
