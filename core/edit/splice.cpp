#include "core/edit/splice.h"

#include <numeric>

#include "core/base/scratch.h"
#include "core/io/values.h"
#include "core/io/views.h"
#include "core/kernels/strided_copy.h"

namespace weighbridge {
namespace {

/// Where a part lies along the axis of the whole: `width` places out of every `period`, from `offset` on.
struct Stripes {
  int axis;
  int64_t offset;
  int64_t width;
  int64_t period;

  int64_t inWhole(int64_t inPart) const { return inPart / width * period + offset + inPart % width; }
  int64_t placesBefore(int64_t place) const {
    return place / period * width + std::clamp<int64_t>(place % period - offset, 0, width);
  }

  /// Copies the places `first` to `end` of the part between two buffers, which hold these boxes.
  void copy(DType dtype, int64_t first, int64_t end, const Box& partBox, std::byte* part, const Box& wholeBox,
            std::byte* whole, bool intoWhole) const {
    const int64_t outer = elementCount(Shape(partBox.extent.begin(), partBox.extent.begin() + axis));
    const int64_t inner = elementCount(Shape(partBox.extent.begin() + axis + 1, partBox.extent.end()));
    const auto bytes = [&](int64_t places) { return bytesOf(dtype, places * inner); };
    const Shape partStrides{bytes(partBox.extent[axis]), bytes(width)};
    const Shape wholeStrides{bytes(wholeBox.extent[axis]), bytes(period)};
    while (first < end) {
      const int64_t length = std::min(width - first % width, end - first);
      const int64_t repeats = length == width ? (end - first) / width : 1;
      std::byte* inPart = part + bytes(first - partBox.start[axis]);
      std::byte* inWholeBox = whole + bytes(inWhole(first) - wholeBox.start[axis]);
      intoWhole ? copyStrided(inPart, partStrides, inWholeBox, wholeStrides, {outer, repeats}, bytes(length))
                : copyStrided(inWholeBox, wholeStrides, inPart, partStrides, {outer, repeats}, bytes(length));
      first += length * repeats;
    }
  }
};

Box narrowed(Box box, int axis, int64_t first, int64_t end) {
  box.start[axis] = first;
  box.extent[axis] = end - first;
  return box;
}

Shape resized(Shape shape, int axis, int64_t size) {
  shape[axis] = size;
  return shape;
}

std::vector<Stripes> stripesOf(const Tensor& example, int axis, const Shape& sizes, int64_t groups) {
  if (groups < 1) throw Error("'groups' must be at least 1");
  const int64_t period = std::reduce(sizes.begin(), sizes.end()) / groups;
  const int block = info(example.dtype()).blockElements;
  std::vector<Stripes> stripes;
  int64_t offset = 0;
  for (const int64_t size : sizes) {
    if (size % groups != 0) throw Error("a part of size {} cannot be cut into {} equal groups", size, groups);
    if ((axis == example.rank() - 1 ? size / groups : example.shape().back()) % block != 0) {
      throw Error("the cut would go through its {} blocks of {} elements", nameOf(example.dtype()), block);
    }
    stripes.push_back({axis, offset, size / groups, period});
    offset += size / groups;
  }
  return stripes;
}

class FusedTensor : public Tensor {
 public:
  FusedTensor(std::vector<TensorPtr> parts, std::vector<Stripes> stripes, int64_t groups)
      : Tensor(parts[0]->dtype(), resized(parts[0]->shape(), stripes[0].axis, stripes[0].period * groups)),
        parts_(std::move(parts)),
        stripes_(std::move(stripes)),
        groups_(groups) {}

  void read(const Box& box, std::byte* out) const override {
    if (box.count() == 0) return;
    for (size_t i = 0; i < parts_.size(); ++i) {
      const Stripes& stripes = stripes_[i];
      const int64_t first = stripes.placesBefore(box.start[stripes.axis]);
      const int64_t end = stripes.placesBefore(box.start[stripes.axis] + box.extent[stripes.axis]);
      if (first == end) continue;
      const Box partBox = narrowed(box, stripes.axis, first, end);
      if (partBox.extent == box.extent) return parts_[i]->read(partBox, out);
      const Scratch buffer(bytesOf(dtype(), partBox.count()));
      parts_[i]->read(partBox, buffer.data());
      stripes.copy(dtype(), first, end, partBox, buffer.data(), box, out, true);
    }
  }
  Shape tile() const override {
    const auto tiled = std::ranges::find_if(parts_, [](const TensorPtr& part) { return !part->tile().empty(); });
    return tiled == parts_.end() ? Shape() : (*tiled)->tile();
  }
  std::vector<TensorPtr> inputs() const override { return parts_; }
  TensorPtr unrounded() const override {
    std::vector<TensorPtr> precise;
    std::ranges::transform(parts_, std::back_inserter(precise), &Tensor::unrounded);
    if (std::ranges::count(precise, nullptr) == std::ssize(precise)) return nullptr;
    for (size_t i = 0; i < parts_.size(); ++i) precise[i] = precise[i] ? precise[i] : asFloat32(parts_[i]);
    return std::make_shared<FusedTensor>(std::move(precise), stripes_, groups_);
  }

 private:
  std::vector<TensorPtr> parts_;
  std::vector<Stripes> stripes_;
  int64_t groups_;
};

class StripedPart : public Tensor {
 public:
  StripedPart(TensorPtr whole, Stripes stripes, int64_t groups)
      : Tensor(whole->dtype(), resized(whole->shape(), stripes.axis, stripes.width * groups)),
        whole_(std::move(whole)),
        stripes_(stripes),
        groups_(groups) {}

  void read(const Box& box, std::byte* out) const override {
    if (box.count() == 0) return;
    const int axis = stripes_.axis;
    // Narrow stripes are read together with what lies between them, in pieces no larger than twice the box.
    const int64_t stripesAtOnce = std::max<int64_t>(1, 2 * box.extent[axis] / stripes_.period);
    const int64_t last = box.start[axis] + box.extent[axis];
    for (int64_t first = box.start[axis], end = 0; first < last; first = end) {
      end = std::min(last, (first / stripes_.width + stripesAtOnce) * stripes_.width);
      const Box wholeBox = narrowed(box, axis, stripes_.inWhole(first), stripes_.inWhole(end - 1) + 1);
      const Scratch buffer(bytesOf(dtype(), wholeBox.count()));
      whole_->read(wholeBox, buffer.data());
      stripes_.copy(dtype(), first, end, box, out, wholeBox, buffer.data(), false);
    }
  }
  Shape tile() const override { return whole_->tile(); }
  std::vector<TensorPtr> inputs() const override { return {whole_}; }
  TensorPtr unrounded() const override {
    TensorPtr precise = whole_->unrounded();
    return precise ? std::make_shared<StripedPart>(std::move(precise), stripes_, groups_) : nullptr;
  }

 private:
  TensorPtr whole_;
  Stripes stripes_;
  int64_t groups_;
};

}  // namespace

TensorPtr fused(std::vector<TensorPtr> parts, int axis, int64_t groups) {
  const Tensor& first = *parts.front();
  Shape sizes;
  for (const TensorPtr& part : parts) {
    if (part->dtype() != first.dtype()) {
      throw Error("its parts are {} and {}; cast them to one type first", nameOf(first.dtype()), nameOf(part->dtype()));
    }
    if (part->rank() != first.rank() || resized(part->shape(), axis, 0) != resized(first.shape(), axis, 0)) {
      throw Error("its parts are {} and {}, which may differ only along axis {}", formatShape(first.shape()),
                  formatShape(part->shape()), axis);
    }
    sizes.push_back(part->shape()[axis]);
  }
  std::vector<Stripes> stripes = stripesOf(first, axis, sizes, groups);
  return std::make_shared<FusedTensor>(std::move(parts), std::move(stripes), groups);
}

std::vector<TensorPtr> splitInto(const TensorPtr& whole, int axis, const Shape& sizes, int64_t groups) {
  const int64_t length = whole->shape()[axis];
  const bool plausible = std::ranges::all_of(sizes, [&](int64_t size) { return size >= 0 && size <= length; });
  if (!plausible || std::reduce(sizes.begin(), sizes.end()) != length) {
    throw Error("the sizes {} do not add up to the {} along its axis {}", fmt::join(sizes, " + "), length, axis);
  }
  std::vector<TensorPtr> parts;
  for (const Stripes& stripes : stripesOf(*whole, axis, sizes, groups)) {
    const Box box = narrowed(Box::whole(whole->shape()), axis, stripes.offset, stripes.offset + stripes.width);
    parts.push_back(groups == 1 ? sliced(whole, box) : std::make_shared<StripedPart>(whole, stripes, groups));
  }
  return parts;
}

int axisOf(const Tensor& tensor, int64_t axis) {
  if (axis < -tensor.rank() || axis >= tensor.rank()) {
    throw Error("it is {}, so it has no axis {}", formatShape(tensor.shape()), axis);
  }
  return static_cast<int>(axis < 0 ? axis + tensor.rank() : axis);
}

}  // namespace weighbridge
