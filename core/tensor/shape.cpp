#include "core/tensor/shape.h"

#include <algorithm>
#include <numeric>

#include "core/base/error.h"

namespace weighbridge {

int64_t checkedElementCount(const Shape& shape) {
  if (shape.size() > kMaxRank) throw Error("it has {} axes, and the limit is {}", shape.size(), kMaxRank);
  int64_t nonZeroProduct = 1;
  for (const int64_t size : shape) {
    if (size < 0) throw Error("its shape {} has a negative size", formatIndex(shape));
    if (size > kMaxElements / nonZeroProduct) {
      throw Error("its shape {} is past the limit of 2^40 elements", formatIndex(shape));
    }
    nonZeroProduct *= std::max<int64_t>(size, 1);
  }
  return elementCount(shape);
}

int64_t elementCount(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

Shape rowMajorStrides(const Shape& shape, int64_t elementSize) {
  Shape strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), elementSize, std::multiplies());
  return strides;
}

Shape unravel(int64_t flatIndex, const Shape& shape) {
  Shape index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0 && flatIndex > 0; flatIndex /= shape[axis]) {
    index[axis] = flatIndex % shape[axis];
  }
  return index;
}

Shape rowMajorTile(const Shape& shape, int64_t elements) {
  Shape tile(shape.size());
  for (size_t axis = shape.size(); axis-- > 0;) {
    tile[axis] = std::max<int64_t>(1, std::min(elements, shape[axis]));
    elements = tile[axis] == shape[axis] ? elements / tile[axis] : 1;
  }
  return tile;
}

std::string formatShape(const Shape& shape) {
  return shape.empty() ? tr("scalar") : fmt::to_string(fmt::join(shape, " × "));
}

std::string formatIndex(const Shape& index) {
  return fmt::format("[{}]", fmt::join(index, ", "));
}

void forEachRun(const Box& box, const Shape& shape, const std::function<void(int64_t, int64_t, int64_t)>& run) {
  size_t outerAxes = shape.size();
  int64_t length = 1;
  while (outerAxes > 0) {
    length *= box.extent[--outerAxes];
    if (box.extent[outerAxes] != shape[outerAxes]) break;
  }
  const Shape strides = rowMajorStrides(shape);
  int64_t first = std::inner_product(strides.begin(), strides.end(), box.start.begin(), int64_t{0});
  Shape index(outerAxes);
  for (int64_t position = 0, count = box.count(); position < count; position += length) {
    run(first, position, length);
    for (size_t axis = outerAxes; axis-- > 0;) {
      first += strides[axis];
      if (++index[axis] < box.extent[axis]) break;
      first -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
}

std::vector<Box> boxesOfRange(const Shape& shape, int64_t first, int64_t count) {
  if (shape.empty()) return std::vector<Box>(count);
  const Shape strides = rowMajorStrides(shape);
  std::vector<Box> boxes;
  while (count > 0) {
    Box box{unravel(first, shape), shape};
    size_t axis = 0;
    for (; first % strides[axis] != 0 || count < strides[axis]; ++axis) box.extent[axis] = 1;
    box.extent[axis] = std::min(count / strides[axis], shape[axis] - box.start[axis]);
    first += box.count();
    count -= box.count();
    boxes.push_back(std::move(box));
  }
  return boxes;
}

}  // namespace weighbridge
