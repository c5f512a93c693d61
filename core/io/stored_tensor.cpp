#include "core/io/stored_tensor.h"

#include <algorithm>
#include <numeric>

#include "core/base/scratch.h"
#include "core/io/views.h"
#include "core/kernels/strided_copy.h"

namespace weighbridge {
namespace {

/// Reads a box of a strided layout in few system calls: short gaps are read and thrown away.
class BoxReader {
 public:
  BoxReader(const Bytes& bytes, Shape extent, Shape strides, int64_t unitBytes)
      : bytes_(bytes),
        extent_(std::move(extent)),
        strides_(std::move(strides)),
        outStrides_(rowMajorStrides(extent_, unitBytes)),
        spans_(extent_.size() + 1, unitBytes),
        contiguousFrom_(extent_.size()) {
    for (size_t axis = extent_.size(); axis-- > 0;) {
      spans_[axis] = spans_[axis + 1] + (extent_[axis] - 1) * strides_[axis];
      const bool dense = extent_[axis] == 1 || strides_[axis] == outStrides_[axis];
      if (dense && contiguousFrom_ == axis + 1) contiguousFrom_ = axis;
    }
  }

  void read(size_t axis, int64_t offset, std::byte* out) const {
    constexpr int64_t kLongestGap = 4096;
    constexpr int64_t kWindow = 64 << 10;
    if (axis >= contiguousFrom_) return bytes_.read(offset, spans_[axis], out);
    const int64_t stride = strides_[axis];
    const int64_t rowSpan = spans_[axis + 1];
    if (rowSpan > kWindow / 4 || stride - rowSpan > kLongestGap) {
      for (int64_t i = 0; i < extent_[axis]; ++i) read(axis + 1, offset + i * stride, out + i * outStrides_[axis]);
      return;
    }
    const int64_t rowsAtOnce = stride == 0 ? extent_[axis] : (kWindow - rowSpan) / stride + 1;
    const Scratch window(kWindow);
    Shape part = extent_;
    std::fill_n(part.begin(), axis, 1);
    for (int64_t row = 0; row < extent_[axis]; row += rowsAtOnce) {
      part[axis] = std::min(rowsAtOnce, extent_[axis] - row);
      bytes_.read(offset + row * stride, (part[axis] - 1) * stride + rowSpan, window.data());
      copyStrided(window.data(), strides_, out + row * outStrides_[axis], outStrides_, part, spans_.back());
    }
  }

 private:
  const Bytes& bytes_;
  Shape extent_;
  Shape strides_;
  Shape outStrides_;
  /// From the first to the last byte that the axes from here on reach.
  Shape spans_;
  size_t contiguousFrom_;
};

void readStrided(const Bytes& bytes, int64_t offset, const Shape& byteStrides, Box box, int64_t unitBytes,
                 std::byte* out) {
  if (box.count() == 0) return;
  offset = std::inner_product(box.start.begin(), box.start.end(), byteStrides.begin(), offset);
  BoxReader(bytes, std::move(box.extent), byteStrides, unitBytes).read(0, offset, out);
  bytes.confirmUnchanged();
}

class ContiguousTensor : public Tensor {
 public:
  ContiguousTensor(DType dtype, Shape shape, BytesPtr bytes, int64_t offset)
      : Tensor(dtype, std::move(shape)), bytes_(std::move(bytes)), offset_(offset) {}

  void read(const Box& box, std::byte* out) const override {
    if (const auto first = firstOfSingleRun(box)) return readRange(*first, box.count(), out);
    const DTypeInfo& type = info(dtype());
    Shape blocks = shape();
    Box part = box;
    for (Shape* sizes : {&blocks, &part.start, &part.extent}) sizes->back() /= type.blockElements;
    readStrided(*bytes_, offset_, rowMajorStrides(blocks, type.blockBytes), std::move(part), type.blockBytes, out);
  }

  void readRange(int64_t first, int64_t count, std::byte* out) const override {
    bytes_->read(offset_ + bytesOf(dtype(), first), bytesOf(dtype(), count), out);
    bytes_->confirmUnchanged();
  }

  std::optional<FileRange> fileRange() const override {
    std::optional<FileRange> range = bytes_->fileRange();
    if (range) range->offset += offset_;
    return range;
  }
  void verify(Progress& progress) const override { bytes_->verify(progress); }

 private:
  std::optional<int64_t> firstOfSingleRun(const Box& box) const {
    int64_t first = 0;
    bool spansRows = false;
    for (int axis = 0; axis < rank(); ++axis) {
      if (spansRows && box.extent[axis] != shape()[axis]) return std::nullopt;
      spansRows = spansRows || box.extent[axis] != 1;
      first = first * shape()[axis] + box.start[axis];
    }
    return first;
  }

  BytesPtr bytes_;
  int64_t offset_;
};

class StridedTensor : public Tensor {
 public:
  StridedTensor(DType dtype, Shape shape, Shape strides, BytesPtr bytes, int64_t offset)
      : Tensor(dtype, std::move(shape)), byteStrides_(std::move(strides)), bytes_(std::move(bytes)), offset_(offset) {
    for (int64_t& stride : byteStrides_) stride *= info(dtype).blockBytes;
  }

  void read(const Box& box, std::byte* out) const override {
    readStrided(*bytes_, offset_, byteStrides_, box, info(dtype()).blockBytes, out);
  }
  void verify(Progress& progress) const override { bytes_->verify(progress); }

 private:
  Shape byteStrides_;
  BytesPtr bytes_;
  int64_t offset_;
};

}  // namespace

bool isRowMajor(const Shape& shape, const Shape& strides) {
  const Shape dense = rowMajorStrides(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1 && strides[axis] != dense[axis]) return false;
  }
  return true;
}

TensorPtr storedTensor(DType dtype, Shape shape, BytesPtr bytes, int64_t offset) {
  return std::make_shared<ContiguousTensor>(dtype, std::move(shape), std::move(bytes), offset);
}

TensorPtr stridedTensor(DType dtype, const Shape& shape, const Shape& strides, BytesPtr bytes, int64_t offset) {
  if (checkedElementCount(shape) == 0 || isRowMajor(shape, strides)) {
    return storedTensor(dtype, shape, std::move(bytes), offset);
  }
  // Read in the order the elements are stored in, and leave the reordering to a view.
  std::vector<int> storedOrder(shape.size());
  std::iota(storedOrder.begin(), storedOrder.end(), 0);
  std::ranges::stable_sort(storedOrder, std::greater(), [&](int axis) { return strides[axis]; });
  const Shape storedShape = permute(shape, storedOrder);
  const Shape storedStrides = permute(strides, storedOrder);
  TensorPtr stored = isRowMajor(storedShape, storedStrides)
                         ? storedTensor(dtype, storedShape, std::move(bytes), offset)
                         : std::make_shared<StridedTensor>(dtype, storedShape, storedStrides, std::move(bytes), offset);
  return permuted(std::move(stored), inverseOf(storedOrder));
}

}  // namespace weighbridge
