#include "ui/plots/map_cells.h"

#include <algorithm>

namespace weighbridge::ui {

std::vector<MapCell> mapCells(const LayerGrid& grid, const std::function<MapCell(int name)>& measure) {
  const auto rank = [](const MapCell& cell) { return std::tuple(cell.state, std::isnan(cell.value), cell.value); };
  std::vector<MapCell> cells(grid.cells.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    for (const int name : grid.cells[i]) {
      MapCell candidate = measure(name);
      candidate.name = name;
      if (cells[i].name < 0 || rank(candidate) > rank(cells[i])) cells[i] = candidate;
    }
  }
  return cells;
}

CellSpread::CellSpread(std::span<const MapCell> cells) {
  const auto isFinite = [](const MapCell& cell) {
    return cell.state == MapCell::State::Measured && std::isfinite(cell.value);
  };
  for (const MapCell& cell : cells) {
    if (!isFinite(cell)) continue;
    low = std::min(low, cell.value);
    high = std::max(high, cell.value);
    if (cell.value > 0) leastPositive = std::min(leastPositive, cell.value);
  }
  const auto isFaint = [&](const MapCell& cell) { return isFinite(cell) && cell.value < high / 8; };
  isLogarithmic = low >= 0 && high > 30 * leastPositive &&
                  2 * std::ranges::count_if(cells, isFaint) > std::ranges::count_if(cells, isFinite);
}

double CellSpread::placeOf(double value) const {
  if (!std::isfinite(value)) return value;
  if (high <= low) return value == 0 ? 0 : 0.5;
  if (!isLogarithmic) return (value - low) / (high - low);
  // Zero has no logarithm, so it gets the end of the scale to itself.
  const double start = low == 0 ? 0.1 : 0;
  return value == 0 ? 0 : std::lerp(start, 1.0, std::log(value / leastPositive) / std::log(high / leastPositive));
}

}  // namespace weighbridge::ui
