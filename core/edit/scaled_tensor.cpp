#include "core/edit/scaled_tensor.h"

#include "core/base/scratch.h"
#include "core/base/translation.h"
#include "core/io/values.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

class ScaledTensor : public Tensor {
 public:
  /// The scale has the weight's rank, which is at least 1.
  ScaledTensor(TensorPtr weight, TensorPtr scale, Shape block)
      : Tensor(DType::F32, weight->shape()),
        weight_(std::move(weight)),
        scale_(std::move(scale)),
        block_(std::move(block)) {}

  void read(const Box& box, std::byte* out) const override {
    if (box.count() == 0) return;
    auto* values = reinterpret_cast<float*>(out);
    readValues(*weight_, box, values);
    Box covering = box;
    for (int axis = 0; axis < rank(); ++axis) {
      covering.start[axis] = box.start[axis] / block_[axis];
      covering.extent[axis] = (box.start[axis] + box.extent[axis] - 1) / block_[axis] - covering.start[axis] + 1;
    }
    const Scratch scales(covering.count() * 4);
    readScales(covering, scales.data<float>());
    multiply(0, box, covering, scales.data<float>(), values);
  }
  Shape tile() const override { return weight_->tile(); }
  std::vector<TensorPtr> inputs() const override { return {weight_, scale_}; }

 private:
  void readScales(const Box& box, float* out) const {
    if (scale_->dtype() != DType::U8) return readValues(*scale_, box, out);
    const Scratch exponents(box.count());
    scale_->read(box, exponents.data());
    decode(DType::F8_E8M0, exponents.data(), box.count(), out);
  }

  /// Returns the end of the values it has done.
  float* multiply(int axis, const Box& box, const Box& covering, const float* scales, float* values) const {
    int64_t stride = 1;
    for (int inner = axis + 1; inner < rank(); ++inner) stride *= covering.extent[inner];
    const int64_t end = box.start[axis] + box.extent[axis];
    for (int64_t i = box.start[axis]; i < end; scales += stride) {
      const int64_t blockEnd = std::min(end, (i / block_[axis] + 1) * block_[axis]);
      if (axis == rank() - 1) {
        values =
            std::transform(values, values + (blockEnd - i), values, [by = *scales](float code) { return code * by; });
        i = blockEnd;
      }
      for (; i < blockEnd; ++i) values = multiply(axis + 1, box, covering, scales, values);
    }
    return values;
  }

  TensorPtr weight_;
  TensorPtr scale_;
  Shape block_;
};

/// Empty if the config names none.
Shape declaredBlock(const Json& config) {
  for (const Json* level : {&config, &member(config, "text_config")}) {
    const Json& settings = member(*level, "quantization_config");
    const Json& groups = member(settings, "config_groups");
    const Json& ofGroup = member(member(groups.empty() ? groups : groups.front(), "weights"), "block_structure");
    for (const Json* sizes : {&member(settings, "weight_block_size"), &ofGroup}) {
      const auto isSize = [](const Json& size) { return size.is_number_integer() && size > 0 && size < kMaxElements; };
      if (sizes->is_array() && sizes->size() == 2 && std::ranges::all_of(*sizes, isSize)) return sizes->get<Shape>();
    }
  }
  return {};
}

/// The size of the block that each scale covers, or empty.
Shape blockOf(const Shape& weight, const Shape& scales, const Shape& declared) {
  const auto fits = [&](const Shape& block) {
    for (size_t axis = 0; axis < weight.size(); ++axis) {
      if ((weight[axis] + block[axis] - 1) / block[axis] != scales[axis]) return false;
    }
    return true;
  };
  Shape ratio(weight.size());
  bool isBroadcast = true;
  bool divides = true;
  for (size_t axis = 0; axis < weight.size(); ++axis) {
    ratio[axis] = std::max<int64_t>(1, weight[axis] / std::max<int64_t>(1, scales[axis]));
    isBroadcast &= scales[axis] == 1 || scales[axis] == weight[axis];
    divides &= ratio[axis] * scales[axis] == weight[axis];
  }
  if (isBroadcast) return ratio;
  if (weight.size() < 2) return {};
  // Blocks at the edge may be partial, so the usual size comes before the ratio of the shapes.
  Shape block(weight.size(), 1);
  std::ranges::copy(declared.empty() ? Shape{128, 128} : declared, block.end() - 2);
  if (fits(block)) return block;
  return declared.empty() && divides ? ratio : Shape();
}

/// Lets tied weights stay tied, and results stay remembered, however often the scale is applied.
struct RememberedScaling {
  const Tensor* scale;
  Shape declared;
  std::weak_ptr<const Tensor> result;
};

}  // namespace

TensorPtr scaledTensor(const TensorPtr& weight, const TensorPtr& scale, const Json& config) {
  const Shape declared = declaredBlock(config);
  const auto known = weight->memo().find<RememberedScaling>();
  TensorPtr result =
      known && known->scale == scale.get() && known->declared == declared ? known->result.lock() : nullptr;
  if (result) return result;
  const TensorPtr codes = weight->rank() == 0 ? reshaped(weight, {1}) : weight;
  Shape scales = scale->shape();
  scales.resize(codes->rank(), 1);
  const Shape block = elementCount(scales) == scale->count() ? blockOf(codes->shape(), scales, declared) : Shape();
  if (block.empty()) {
    throw Error("its scale is {}, which does not fit a weight of {}{}", formatShape(scale->shape()),
                formatShape(weight->shape()), declared.empty() ? "" : tr(" in blocks of {}", formatShape(declared)));
  }
  result = std::make_shared<ScaledTensor>(codes, reshaped(scale, scales), block);
  if (weight->rank() == 0) result = reshaped(result, {});
  weight->memo().store(RememberedScaling{scale.get(), declared, result});
  return result;
}

}  // namespace weighbridge
