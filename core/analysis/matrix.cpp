#include "core/analysis/matrix.h"

#include <algorithm>
#include <numeric>

#include "core/io/views.h"

namespace weighbridge {
namespace {

/// The row axis comes before the column axis, so a box of the input has the layout of the matrix already.
class PlaneView : public Tensor {
 public:
  PlaneView(TensorPtr input, Plane plane)
      : Tensor(input->dtype(), sizesIn(input->shape(), plane)), input_(std::move(input)), plane_(std::move(plane)) {}

  void read(const Box& box, std::byte* out) const override {
    const Plane spanned{plane_.rowAxis, plane_.columnAxis, Shape(input_->rank(), 1)};
    input_->read({plane_.indexOf(box.start[0], box.start[1]), spanned.indexOf(box.extent[0], box.extent[1])}, out);
  }
  Shape tile() const override { return input_->tile().empty() ? Shape() : sizesIn(input_->tile(), plane_); }
  std::vector<TensorPtr> inputs() const override { return {input_}; }

 private:
  static Shape sizesIn(const Shape& sizes, const Plane& plane) {
    return {plane.rowAxis < 0 ? 1 : sizes[plane.rowAxis], plane.columnAxis < 0 ? 1 : sizes[plane.columnAxis]};
  }

  TensorPtr input_;
  Plane plane_;
};

TensorPtr outOfBlocks(TensorPtr tensor) {
  return info(tensor->dtype()).blockElements > 1 ? asFloat32(std::move(tensor)) : tensor;
}

/// This axis by all that follow it. Those before it have size 1.
TensorPtr flattenedFrom(int axis, const TensorPtr& tensor) {
  const Shape& shape = tensor->shape();
  return reshaped(tensor, {shape[axis], elementCount({shape.begin() + axis + 1, shape.end()})});
}

}  // namespace

Plane Plane::defaultFor(const Shape& shape) {
  const int rank = static_cast<int>(shape.size());
  if (rank <= 2) return {rank == 2 ? 0 : -1, rank - 1, Shape(rank)};
  constexpr int64_t kWidestKernel = 16;
  if (rank >= 4 && shape[0] > 1 && std::max(shape[rank - 2], shape[rank - 1]) <= kWidestKernel)
    return flattening(shape);
  std::vector<int> axes(rank);
  std::iota(axes.rbegin(), axes.rend(), 0);
  std::ranges::stable_sort(axes, std::greater(), [&](int axis) { return shape[axis]; });
  return {std::min(axes[0], axes[1]), std::max(axes[0], axes[1]), Shape(rank)};
}

Shape Plane::indexOf(int64_t row, int64_t column) const {
  Shape index = position;
  if (rowAxis >= 0) index[rowAxis] = row;
  if (columnAxis >= 0) index[columnAxis] = column;
  for (int64_t axis = std::ssize(flattens) - 1; axis > 0 && flattens[axis] > 0; --axis) {
    index[axis] = column % flattens[axis];
    column /= flattens[axis];
  }
  return index;
}

int64_t Plane::columnOf(const Shape& index) const {
  int64_t column = columnAxis < 0 ? 0 : index[columnAxis];
  for (size_t axis = 2; axis < flattens.size(); ++axis) column = column * flattens[axis] + index[axis];
  return column;
}

Plane Plane::through(Shape index) const {
  Plane moved{rowAxis, columnAxis, std::move(index), flattens};
  moved.position = moved.indexOf(0, 0);
  return moved;
}

TensorPtr matrixOf(TensorPtr tensor, const Plane& plane) {
  if (!plane.flattens.empty()) return flattenedFrom(0, outOfBlocks(std::move(tensor)));
  if (plane.columnAxis >= 0 && plane.rowAxis > plane.columnAxis) {
    return permuted(matrixOf(outOfBlocks(std::move(tensor)), {plane.columnAxis, plane.rowAxis, plane.position}),
                    {1, 0});
  }
  return tensor->rank() == 2 ? tensor : std::make_shared<PlaneView>(outOfBlocks(std::move(tensor)), plane);
}

TensorPtr flattenedToMatrix(TensorPtr tensor) {
  if (tensor->rank() == 2) return tensor;
  if (tensor->rank() < 2) return reshaped(tensor, {1, tensor->count()});
  int axis = 0;
  while (axis + 2 < tensor->rank() && tensor->shape()[axis] == 1) ++axis;
  return flattenedFrom(axis, tensor);
}

TensorPtr valuesIn(TensorPtr tensor, Box box) {
  return box.extent == tensor->shape() ? tensor : sliced(outOfBlocks(std::move(tensor)), std::move(box));
}

void forEachTile(const Tensor& matrix, const Box& region, Progress& progress,
                 const std::function<void(const Box&)>& visit) {
  constexpr int64_t kElementsOfTiled = 1 << 19;
  constexpr int64_t kWidestTile = 1 << 14;
  if (const std::string why = whyNoValues(matrix); !why.empty()) throw Error("{}", why);
  if (region.count() == 0) return;
  // A tensor with tiles of its own is read a whole tile at a time, so these are smaller, and square for a transpose.
  const bool isTiled = !matrix.tile().empty();
  const int64_t width = std::min(region.extent[1], isTiled ? 512 : kWidestTile);
  const int64_t height =
      std::min((isTiled ? kElementsOfTiled : elementsIn(kBatchBytes, matrix.dtype())) / width, kWidestTile);
  const ChunkPlan plan(region.extent, {height, width}, bytesOf(matrix.dtype(), region.count()));
  forEachChunk(plan, progress, [&](const Box& tile) {
    visit({{region.start[0] + tile.start[0], region.start[1] + tile.start[1]}, tile.extent});
  });
}

}  // namespace weighbridge
