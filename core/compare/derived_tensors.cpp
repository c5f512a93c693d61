#include "core/compare/derived_tensors.h"

#include <cmath>

#include "core/base/scratch.h"
#include "core/io/values.h"

namespace weighbridge {
namespace {

class RopePermutedTensor : public Tensor {
 public:
  RopePermutedTensor(TensorPtr input, int64_t headSize, RopeOrder order)
      : Tensor(input->dtype(), input->shape()), input_(std::move(input)), headSize_(headSize), order_(order) {}

  void read(const Box& box, std::byte* out) const override {
    Box row = box;
    row.extent.front() = 1;
    for (int64_t i = 0; i < box.extent.front(); ++i) {
      row.start.front() = sourceOf(box.start.front() + i);
      input_->read(row, out + bytesOf(dtype(), i * row.count()));
    }
  }
  std::vector<TensorPtr> inputs() const override { return {input_}; }

 private:
  int64_t sourceOf(int64_t row) const {
    const int64_t half = headSize_ / 2;
    const int64_t inHead = row % headSize_;
    return row - inHead +
           (order_ == RopeOrder::Halves ? inHead % half * 2 + inHead / half : inHead % 2 * half + inHead / 2);
  }

  TensorPtr input_;
  int64_t headSize_;
  RopeOrder order_;
};

class DeltaTensor : public Tensor {
 public:
  DeltaTensor(TensorPtr a, TensorPtr b)
      : Tensor(fitsFloat32(a->dtype()) && fitsFloat32(b->dtype()) ? DType::F32 : DType::F64, a->shape()),
        a_(std::move(a)),
        b_(std::move(b)) {}

  void read(const Box& box, std::byte* out) const override {
    if (dtype() == DType::F32) return subtract<float>(box, reinterpret_cast<float*>(out));
    subtract<ExactValue>(box, reinterpret_cast<double*>(out));
  }
  Shape tile() const override { return a_->tile().empty() ? b_->tile() : a_->tile(); }
  std::vector<TensorPtr> inputs() const override { return {a_, b_}; }

 private:
  template <class Real>
  static Real minus(Real b, Real a) {
    return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : b - a;
  }

  template <class Number, class Result>
  void subtract(const Box& box, Result* out) const {
    const int64_t count = box.count();
    const Scratch buffer(2 * count * sizeof(Number));
    auto* a = buffer.data<Number>();
    Number* b = a + count;
    readValues(*a_, box, a);
    readValues(*b_, box, b);
    const bool isComplex = info(a_->dtype()).kind == DTypeKind::Complex || info(b_->dtype()).kind == DTypeKind::Complex;
    for (int64_t i = 0; i < count; ++i) {
      if constexpr (std::is_same_v<Number, float>) {
        out[i] = minus(b[i], a[i]);
      } else {
        const long double real = minus(b[i].real(), a[i].real());
        out[i] = static_cast<Result>(isComplex ? std::hypot(real, minus(b[i].imag(), a[i].imag())) : real);
      }
    }
  }

  TensorPtr a_;
  TensorPtr b_;
};

}  // namespace

TensorPtr ropePermuted(TensorPtr input, int64_t headSize, RopeOrder order) {
  if (input->rank() == 1 && info(input->dtype()).blockElements > 1) input = asFloat32(std::move(input));
  return std::make_shared<RopePermutedTensor>(std::move(input), headSize, order);
}

TensorPtr deltaOf(TensorPtr a, TensorPtr b) {
  return std::make_shared<DeltaTensor>(std::move(a), std::move(b));
}

}  // namespace weighbridge
