#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/base/scratch.h"
#include "core/io/chunks.h"
#include "core/io/file_run.h"
#include "core/io/values.h"

// Two-dimensional views of any tensor, and the loop over their rows. A "matrix" is a tensor of rank 2.
namespace weighbridge {

/// Two axes of a tensor, at one position on all the others. A vector is one row, and a scalar one cell.
struct Plane {
  /// -1 where the tensor has too few axes.
  int rowAxis = -1;
  int columnAxis = -1;
  /// One per axis; those of the two shown are ignored.
  Shape position;
  /// If not empty, the tensor's shape: rows are then the first axis, and columns run through all the others.
  Shape flattens;

  /// A convolution's kernels side by side; for anything else the two longest axes, in their order, at position 0.
  static Plane defaultFor(const Shape& shape);
  static Plane flattening(const Shape& shape) { return {0, 1, Shape(shape.size()), shape}; }
  Shape indexOf(int64_t row, int64_t column) const;
  int64_t rowOf(const Shape& index) const { return rowAxis < 0 ? 0 : index[rowAxis]; }
  int64_t columnOf(const Shape& index) const;
  /// The same axes, moved so as to hold the element.
  Plane through(Shape index) const;

  bool operator==(const Plane&) const = default;
};

TensorPtr matrixOf(TensorPtr tensor, const Plane& plane);
/// The first axis by all the others, which is how a convolution acts. Leading axes of size 1 do not count.
TensorPtr flattenedToMatrix(TensorPtr tensor);
/// Any box of the tensor; unlike `sliced`, it decodes blocks in order to cut through them.
TensorPtr valuesIn(TensorPtr tensor, Box box);

/// Cuts a box of a matrix into tiles of a few megabytes that read well, and visits them on all cores.
/// Tiles are a multiple of four columns wide, but for the last. Advances `progress` by the box's bytes.
void forEachTile(const Tensor& matrix, const Box& region, Progress& progress,
                 const std::function<void(const Box&)>& visit);

/// Calls `visit(row, values)` for each row of a tile, in order.
template <class Number, class Visit>
void forEachRow(const Tensor& matrix, const Box& tile, const Visit& visit) {
  const int64_t width = tile.extent[1];
  const int64_t rowsAtOnce = matrix.tile().empty() ? std::max<int64_t>(1, kChunkBytes / 2 / width) : tile.extent[0];
  const Scratch buffer(rowsAtOnce * width * sizeof(Number));
  std::optional<FileRun> run;
  if (width == matrix.shape()[1] && matrix.fileRange()) {
    run.emplace(matrix, tile.start[0] * width, tile.count(), rowsAtOnce * width);
  }
  for (int64_t done = 0; done < tile.extent[0]; done += rowsAtOnce) {
    const Box rows{{tile.start[0] + done, tile.start[1]}, {std::min(rowsAtOnce, tile.extent[0] - done), width}};
    if (run) {
      decode(matrix.dtype(), run->read(done * width, rows.count()), rows.count(), buffer.data<Number>());
    } else {
      readValues(matrix, rows, buffer.data<Number>());
    }
    for (int64_t i = 0; i < rows.extent[0]; ++i) {
      visit(rows.start[0] + i, std::span<const Number>(buffer.data<Number>() + i * width, width));
    }
  }
  if (run) run->confirm();
}

}  // namespace weighbridge
