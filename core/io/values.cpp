#include "core/io/values.h"

#include <algorithm>

#include "core/base/scratch.h"

namespace weighbridge {
namespace {

class DecodedTensor : public Tensor {
 public:
  explicit DecodedTensor(TensorPtr input) : Tensor(DType::F32, input->shape()), input_(std::move(input)) {}

  void read(const Box& box, std::byte* out) const override { readValues(*input_, box, reinterpret_cast<float*>(out)); }
  Shape tile() const override { return input_->tile(); }
  std::vector<TensorPtr> inputs() const override { return {input_}; }
  std::string problem() const override { return whyNoValues(*input_); }

 private:
  TensorPtr input_;
};

template <class Number>
void readAcrossBlocks(const Tensor& tensor, const Box& box, int block, Number* out) {
  const int64_t skipped = box.start.back() % block;
  const int64_t width = box.extent.back();
  Box widened = box;
  widened.start.back() -= skipped;
  widened.extent.back() = (skipped + width + block - 1) / block * block;
  const Scratch buffer(widened.count() * sizeof(Number));
  readValues(tensor, widened, buffer.data<Number>());
  for (int64_t row = 0; row < box.count() / width; ++row) {
    std::copy_n(buffer.data<Number>() + row * widened.extent.back() + skipped, width, out + row * width);
  }
}

}  // namespace

template <class Number>
void readValues(const Tensor& tensor, const Box& box, Number* out) {
  const DType dtype = tensor.dtype();
  if (!info(dtype).hasValues) throw Error("{}", whyNoValues(tensor));
  if (box.count() == 0) return;
  if (std::is_same_v<Number, float> && dtype == DType::F32) return tensor.read(box, reinterpret_cast<std::byte*>(out));
  const int block = info(dtype).blockElements;
  if (block > 1 && (box.start.back() % block || box.extent.back() % block)) {
    return readAcrossBlocks(tensor, box, block, out);
  }
  const Scratch stored(bytesOf(dtype, box.count()));
  tensor.read(box, stored.data());
  decode(dtype, stored.data(), box.count(), out);
}

template void readValues(const Tensor&, const Box&, float*);
template void readValues(const Tensor&, const Box&, double*);
template void readValues(const Tensor&, const Box&, ExactValue*);

TensorPtr asFloat32(TensorPtr input) {
  return input->dtype() == DType::F32 ? input : std::make_shared<DecodedTensor>(std::move(input));
}

}  // namespace weighbridge
