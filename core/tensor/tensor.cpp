#include "core/tensor/tensor.h"

#include "core/base/translation.h"

namespace weighbridge {
namespace {

class UnreadableTensor : public Tensor {
 public:
  UnreadableTensor(DType dtype, Shape shape, std::string problem)
      : Tensor(dtype, std::move(shape)), problem_(std::move(problem)) {}

  void read(const Box& /*box*/, std::byte* /*out*/) const override { throw Error("{}", problem_); }
  std::string problem() const override { return problem_; }

 private:
  std::string problem_;
};

}  // namespace

Tensor::Tensor(DType dtype, Shape shape)
    : dtype_(dtype), shape_(std::move(shape)), count_(checkedElementCount(shape_)) {}

void Tensor::readRange(int64_t first, int64_t count, std::byte* out) const {
  for (const Box& box : boxesOfRange(shape_, first, count)) {
    read(box, out);
    out += bytesOf(dtype_, box.count());
  }
}

std::string Tensor::problem() const {
  for (const TensorPtr& input : inputs()) {
    if (std::string found = input->problem(); !found.empty()) return found;
  }
  return {};
}

void Tensor::verify(Progress& progress) const {
  for (const TensorPtr& input : inputs()) input->verify(progress);
}

TensorPtr unreadableTensor(DType dtype, Shape shape, std::string problem) {
  return std::make_shared<UnreadableTensor>(dtype, std::move(shape), std::move(problem));
}

std::string whyNoValues(const Tensor& tensor) {
  std::string problem = tensor.problem();
  if (!problem.empty() || info(tensor.dtype()).hasValues) return problem;
  return tr("values of type {} are not available; the tensor can be listed and copied", nameOf(tensor.dtype()));
}

}  // namespace weighbridge
