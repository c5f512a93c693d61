#pragma once

#include <cmath>
#include <functional>
#include <span>

#include "core/analysis/layer_grid.h"

namespace weighbridge::ui {

struct MapCell {
  /// Where several tensors share a cell, it shows the one that comes last here, and then the largest value.
  enum class State { Absent, Unchanged, Pending, Measured, Unreadable };

  State state = State::Absent;
  /// NaN and infinity get colours of their own, and win a shared cell.
  double value = 0;
  /// The position in the grid's list of names of the tensor shown.
  int name = -1;

  static MapCell of(double value) { return {State::Measured, value}; }
};

/// Asks `measure` about each name in the grid, and returns the cells. Safe on any thread.
std::vector<MapCell> mapCells(const LayerGrid& grid, const std::function<MapCell(int name)>& measure);

/// The finite values of some cells, and where each lies between the least and the greatest.
struct CellSpread {
  explicit CellSpread(std::span<const MapCell> cells);
  /// From 0 to 1; NaN and infinity stay as they are.
  double placeOf(double value) const;

  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double leastPositive = HUGE_VAL;
  /// Where a few large values would leave all the others one colour.
  bool isLogarithmic = false;
};

}  // namespace weighbridge::ui
