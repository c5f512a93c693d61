#pragma once

#include <QCoreApplication>
#include <array>
#include <memory>

#include "core/analysis/layer_grid.h"
#include "core/compare/story.h"
#include "ui/plots/map_cells.h"

namespace weighbridge::ui {

enum class ChangeMeasure { RelativeChange, CosineDistance, ShareChanged };

/// A comparison, finished or not, with all that the window derives from it. Built off the UI thread.
struct Compared {
  Q_DECLARE_TR_FUNCTIONS(Compared)

 public:
  explicit Compared(Comparison result);

  /// One for each cell of `grid`.
  std::vector<MapCell> cellsBy(ChangeMeasure measure) const;

  Comparison comparison;
  /// Empty until the comparison is finished.
  Story story;
  /// How many pairs have each status.
  std::array<int64_t, kStatusCount> counts{};
  std::vector<SettingChange> settings;
  /// Over A's entries.
  LayerGrid grid;
  /// Position in the comparison by A's entry, or -1 while that pair is being read.
  std::vector<int> pairOfEntry;
};

using ComparedPtr = std::shared_ptr<const Compared>;

QString captionOf(Status status);
QString captionOf(ChangeMeasure measure);
QString formatMeasure(ChangeMeasure measure, double value);

}  // namespace weighbridge::ui
