#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weighbridge {

/// Names arranged with a column for each layer and a row for each part of a layer.
struct LayerGrid {
  struct Row {
    std::string part;
    /// Only as much of the part as tells it from the others.
    std::string label;
  };
  struct Column {
    std::string stack;
    int64_t layer;
  };

  std::vector<Row> rows;
  /// Stack after stack, such as an encoder's layers and then a decoder's.
  std::vector<Column> columns;
  /// Row-major. Each holds positions in the list of names: none, one, or one for each expert.
  std::vector<std::vector<int>> cells;
  /// Names with a layer number that are left out, since the grid would be too large to read.
  int64_t omitted = 0;

  bool hasSharedCells() const;
  const std::vector<int>& cell(size_t row, size_t column) const { return cells[row * columns.size() + column]; }
};

LayerGrid layerGrid(const std::vector<std::string_view>& names);

}  // namespace weighbridge
