#pragma once

#include <array>
#include <map>

#include "core/analysis/roles.h"
#include "core/kernels/moments.h"
#include "core/tensor/checkpoint.h"
#include "ui/inspect/summary_scope.h"
#include "ui/plots/map_cells.h"

namespace weighbridge::ui {

/// What headers say about the tensors in a scope. Made off the UI thread, and then immutable.
struct Summary {
  Summary(Checkpoint whole, const SummaryScope& scope, Progress& progress);

  Checkpoint checkpoint;
  /// The grid's names, in its order.
  std::vector<const Entry*> entries;
  Totals totals;
  /// Of the total's parameters, those that are no weights of the model.
  int64_t inBuffers = 0;
  int64_t inOptimizer = 0;
  std::map<DType, int64_t> bytesByType;
  std::array<int64_t, kRoleCount> bytesByRole{};
  LayerGrid grid;
};

enum class MapMeasure { StandardDeviation, LargestMagnitude, Sparsity, Size };

/// What the statistics known by now add to a summary. Made off the UI thread.
struct SummaryValues {
  SummaryValues(const Summary& summary, MapMeasure measure);

  Moments moments;
  bool isComplete = true;
  std::vector<MapCell> cells;
};

}  // namespace weighbridge::ui
