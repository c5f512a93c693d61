#pragma once

#include <unordered_map>

#include "core/edit/evaluation.h"
#include "core/edit/rounding.h"

namespace weighbridge {

/// What the cast steps of a recipe will do to the values, worked out before anything is written.
class CastPreview {
 public:
  struct OfStep {
    RoundingLoss loss;
    /// The first tensor that overflows, as it is called at that step.
    std::string firstOverflowing;
    /// Whether an overflow will stop the export, rather than be clamped.
    bool stopsExport = false;

    /// "No overflow, 12 values flush to zero, error 0.17%"
    std::string describe() const;
  };

  /// Reads every tensor that is cast, unless its result is remembered. One that cannot be read is left out.
  CastPreview(Evaluation evaluation, Progress& progress);

  static bool isNeededFor(const Evaluation& evaluation);

  /// Null for a step that casts nothing.
  const OfStep* ofStep(int position) const;
  /// Of the last cast that this tensor of the result, or each of its parts, went through; empty if there was none.
  std::optional<RoundingLoss> ofTensor(const TensorPtr& tensor) const;

 private:
  Evaluation evaluation_;
  std::unordered_map<int, OfStep> steps_;
  std::unordered_map<TensorPtr, RoundingLoss> tensors_;
};

}  // namespace weighbridge
