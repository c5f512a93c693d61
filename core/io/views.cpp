#include "core/io/views.h"

#include <algorithm>

#include "core/base/scratch.h"
#include "core/kernels/bits.h"
#include "core/kernels/strided_copy.h"

namespace weighbridge {
namespace {

constexpr int64_t kViewTileBytes = 4 << 20;
constexpr int64_t kStripBytes = 256 << 10;

class View : public Tensor {
 public:
  View(TensorPtr source, Shape shape) : Tensor(source->dtype(), std::move(shape)), input(std::move(source)) {}

  std::vector<TensorPtr> inputs() const override { return {input}; }
  TensorPtr unrounded() const override {
    TensorPtr precise = input->unrounded();
    return precise ? sameViewOf(std::move(precise)) : nullptr;
  }

 protected:
  virtual TensorPtr sameViewOf(TensorPtr other) const = 0;

  const TensorPtr input;
};

class ReshapedView : public View {
 public:
  using View::View;

  void read(const Box& box, std::byte* out) const override {
    if (shape() == input->shape()) return input->read(box, out);
    forEachRun(box, shape(), [&](int64_t first, int64_t position, int64_t length) {
      input->readRange(first, length, out + bytesOf(dtype(), position));
    });
  }
  void readRange(int64_t first, int64_t count, std::byte* out) const override { input->readRange(first, count, out); }
  std::optional<FileRange> fileRange() const override { return input->fileRange(); }

  Shape tile() const override {
    Shape inputTile = input->tile();
    if (inputTile.empty() || shape() == input->shape()) return inputTile;
    // The input's tiles are no boxes here, so long runs come closest.
    return rowMajorTile(shape(), 2 * kViewTileBytes / info(dtype()).blockBytes);
  }

 private:
  TensorPtr sameViewOf(TensorPtr other) const override { return reshaped(std::move(other), shape()); }
};

class PermutedView : public View {
 public:
  PermutedView(const TensorPtr& source, std::vector<int> axes)
      : View(source, permute(source->shape(), axes)), axes_(std::move(axes)), inverse_(inverseOf(axes_)) {}

  void read(const Box& box, std::byte* out) const override {
    const int64_t elementBytes = info(dtype()).blockBytes;
    const Shape outStrides = rowMajorStrides(box.extent, elementBytes);
    Box strip{permute(box.start, inverse_), permute(box.extent, inverse_)};
    const Shape stripStrides = rowMajorStrides(strip.extent, elementBytes);
    if (box.count() == 0) return;
    // Strips of the input stay in the cache between reading and reordering. An input with tiles needs them whole.
    const int64_t rows = strip.extent[0];
    const int64_t step = input->tile().empty() ? std::max(kCacheLine, kStripBytes / stripStrides[0]) : rows;
    const Scratch buffer(std::min(step, rows) * stripStrides[0]);
    for (int64_t row = 0; row < rows; row += step, strip.start[0] += step) {
      strip.extent[0] = std::min(step, rows - row);
      input->read(strip, buffer.data());
      copyStrided(buffer.data(), permute(stripStrides, axes_), out + row * outStrides[inverse_[0]], outStrides,
                  permute(strip.extent, axes_), elementBytes);
    }
  }

  /// Long enough in the input's order to read well, and then as long as it can be in ours.
  Shape tile() const override {
    constexpr int64_t kInputRunBytes = 2048;
    const int64_t elementBytes = std::max(1, info(dtype()).blockBytes);
    const Shape inputTile = input->tile();
    Shape tile =
        permute(inputTile.empty() ? rowMajorTile(input->shape(), kInputRunBytes / elementBytes) : inputTile, axes_);
    for (size_t axis = tile.size(); axis-- > 0;) {
      const int64_t room = kViewTileBytes / elementBytes / (elementCount(tile) / tile[axis]);
      tile[axis] = std::max(tile[axis], std::min(room, shape()[axis]));
    }
    return tile;
  }

 private:
  TensorPtr sameViewOf(TensorPtr other) const override { return permuted(std::move(other), axes_); }

  std::vector<int> axes_;
  std::vector<int> inverse_;
};

class SlicedView : public View {
 public:
  SlicedView(TensorPtr source, Box box)
      : View(std::move(source), std::move(box.extent)), start_(std::move(box.start)) {}

  void read(const Box& box, std::byte* out) const override {
    Box shifted = box;
    std::ranges::transform(box.start, start_, shifted.start.begin(), std::plus());
    input->read(shifted, out);
  }
  Shape tile() const override { return input->tile(); }

  std::optional<FileRange> fileRange() const override {
    std::optional<FileRange> range = input->fileRange();
    const bool wholeRows = rank() > 0 && std::equal(shape().begin() + 1, shape().end(), input->shape().begin() + 1);
    if (!range || !wholeRows) return std::nullopt;
    range->offset += bytesOf(dtype(), start_[0] * rowMajorStrides(shape())[0]);
    return range;
  }

 private:
  TensorPtr sameViewOf(TensorPtr other) const override { return sliced(std::move(other), {start_, shape()}); }

  Shape start_;
};

}  // namespace

TensorPtr copyOf(TensorPtr input) {
  Shape shape = input->shape();
  return reshaped(std::move(input), std::move(shape));
}

TensorPtr permuted(TensorPtr input, std::vector<int> axes) {
  if (std::ranges::is_sorted(axes)) return copyOf(std::move(input));
  if (info(input->dtype()).blockElements > 1) {
    throw Error("its {} elements are packed together, so its axes cannot be reordered", nameOf(input->dtype()));
  }
  return std::make_shared<PermutedView>(input, std::move(axes));
}

TensorPtr reshaped(TensorPtr input, Shape shape) {
  return std::make_shared<ReshapedView>(std::move(input), std::move(shape));
}

TensorPtr sliced(TensorPtr input, Box box) {
  const int block = info(input->dtype()).blockElements;
  if (block > 1 && (box.start.back() % block || box.extent.back() % block || input->shape().back() % block)) {
    throw Error("the cut would go through its {} blocks of {} elements", nameOf(input->dtype()), block);
  }
  return std::make_shared<SlicedView>(std::move(input), std::move(box));
}

const Tensor& inStoredOrder(const Tensor& tensor) {
  const bool keepsAll = dynamic_cast<const PermutedView*>(&tensor) || dynamic_cast<const ReshapedView*>(&tensor);
  return keepsAll ? inStoredOrder(*tensor.inputs().front()) : tensor;
}

Shape permute(const Shape& values, const std::vector<int>& axes) {
  Shape result(axes.size());
  std::ranges::transform(axes, result.begin(), [&](int axis) { return values[axis]; });
  return result;
}

std::vector<int> inverseOf(const std::vector<int>& axes) {
  std::vector<int> inverse(axes.size());
  for (int i = 0; i < std::ssize(axes); ++i) inverse[axes[i]] = i;
  return inverse;
}

}  // namespace weighbridge
