#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace weighbridge {

/// Sizes, indices or strides, one per axis, outermost first.
using Shape = std::vector<int64_t>;

inline constexpr int kMaxRank = 64;
/// Leaves room to add up the bytes of many tensors without overflow.
inline constexpr int64_t kMaxElements = int64_t{1} << 40;

/// For shapes from a file or a recipe: throws past the limits above, or on a negative size.
int64_t checkedElementCount(const Shape& shape);
int64_t elementCount(const Shape& shape);
Shape rowMajorStrides(const Shape& shape, int64_t elementSize = 1);
Shape unravel(int64_t flatIndex, const Shape& shape);
/// The largest run of whole rows, or part of a row, with at most `elements` elements.
Shape rowMajorTile(const Shape& shape, int64_t elements);

/// "2048 × 5632", or "scalar".
std::string formatShape(const Shape& shape);
/// "[1204, 3871]".
std::string formatIndex(const Shape& index);

/// A rectangular part of a tensor. Its elements are laid out row-major in buffers.
struct Box {
  Shape start;
  Shape extent;

  static Box whole(const Shape& shape) { return {Shape(shape.size()), shape}; }
  int64_t count() const { return elementCount(extent); }
};

/// Calls `run(first, positionInBox, length)` for each stretch of the box that is contiguous in the tensor.
void forEachRun(const Box& box, const Shape& shape, const std::function<void(int64_t, int64_t, int64_t)>& run);

/// The few boxes that, one after another, cover a row-major range of elements.
std::vector<Box> boxesOfRange(const Shape& shape, int64_t first, int64_t count);

}  // namespace weighbridge
