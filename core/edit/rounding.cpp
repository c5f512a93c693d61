#include "core/edit/rounding.h"

#include <array>

#include "core/base/scratch.h"
#include "core/base/text.h"
#include "core/formats/writing.h"
#include "core/io/chunks.h"
#include "core/io/values.h"
#include "core/kernels/bits.h"
#include "core/kernels/difference.h"
#include "core/kernels/encode.h"

namespace weighbridge {
namespace {

/// Calls `visit(values, first, length)` for the box in spans that stay in the cache, as floats where that is exact.
template <class Visit>
void forEachDecodedSpan(const Tensor& source, const Box& box, const Visit& visit) {
  const int64_t count = box.count();
  const DType dtype = source.dtype();
  const bool decodeAtOnce = info(dtype).blockElements > 1;
  const Scratch buffer(decodeAtOnce ? count * 4 : bytesOf(dtype, count));
  decodeAtOnce ? readValues(source, box, buffer.data<float>()) : source.read(box, buffer.data());
  for (int64_t first = 0; first < count; first += kKernelSpan / 2) {
    const int64_t length = std::min(kKernelSpan / 2, count - first);
    if (dtype == DType::F64) {
      visit(buffer.data<double>() + first, first, length);
    } else if (dtype == DType::F32 || decodeAtOnce) {
      visit(buffer.data<float>() + first, first, length);
    } else {
      alignas(64) std::array<float, kKernelSpan / 2> values;
      decode(dtype, buffer.data() + bytesOf(dtype, first), length, values.data());
      visit(values.data(), first, length);
    }
  }
}

class RoundedTensor : public Tensor {
 public:
  RoundedTensor(TensorPtr precise, DType dtype, Overflow policy, bool byCastStep)
      : Tensor(dtype, precise->shape()), source(std::move(precise)), overflow(policy), isCast(byCastStep) {}

  void read(const Box& box, std::byte* out) const override {
    if (source->dtype() == dtype()) return source->read(box, out);
    if (dtype() == DType::F32 && source->dtype() != DType::F64) {
      return readValues(*source, box, reinterpret_cast<float*>(out));
    }
    forEachDecodedSpan(*source, box, [&](const auto* values, int64_t first, int64_t length) {
      const int64_t overflows = encode(dtype(), values, length, out + bytesOf(dtype(), first));
      if (overflows > 0 && overflow == Overflow::Error) throw tooLarge(values, length);
    });
  }
  Shape tile() const override { return source->tile(); }
  std::vector<TensorPtr> inputs() const override { return {source}; }
  TensorPtr unrounded() const override { return overflow == Overflow::Clamp ? nullptr : asFloat32(source); }
  std::string problem() const override { return whyNoValues(*source); }

  bool mayOverflow() const {
    const DType from = source->dtype();
    const double reach = isEncodable(from) ? largestValue(from) : largestValue(DType::F32);
    return overflow == Overflow::Error && reach > largestValue(dtype());
  }

  const TensorPtr source;
  const Overflow overflow;
  const bool isCast;

 private:
  template <class Number>
  Error tooLarge(const Number* values, int64_t length) const {
    const Number* culprit = std::find_if(values, values + length, [&](const Number& value) {
      std::array<std::byte, 8> code{};
      return encode(dtype(), &value, 1, code.data()) > 0;
    });
    return Error(
        "{} is beyond the range of {}, which ends at {}. Cast to a wider type, or set a cast step's "
        "'overflow' to 'clamp' or 'skip'.",
        formatValue(*culprit, 6), nameOf(dtype()), formatValue(largestValue(dtype()), 6));
  }
};

/// Whether the tensor is a cast, or a rearrangement of one.
bool comesFromACast(const TensorPtr& tensor) {
  if (const auto* rounded = dynamic_cast<const RoundedTensor*>(tensor.get())) return rounded->isCast;
  return std::ranges::any_of(tensor->inputs(), comesFromACast);
}

bool readingMayOverflow(const TensorPtr& tensor) {
  const auto* rounded = dynamic_cast<const RoundedTensor*>(tensor.get());
  return (rounded && rounded->mayOverflow()) || std::ranges::any_of(tensor->inputs(), readingMayOverflow);
}

struct RememberedLoss {
  DType dtype;
  RoundingLoss loss;
};

template <class Number>
RoundingLoss lossOfSpan(DType dtype, const Number* values, int64_t length) {
  alignas(64) std::array<std::byte, kKernelSpan * 4> codes;
  alignas(64) std::array<Number, kKernelSpan / 2> rounded;
  RoundingLoss loss{.overflows = encode(dtype, values, length, codes.data())};
  decode(dtype, codes.data(), length, rounded.data());
  int flushed = 0;
  for (int64_t i = 0; i < length; ++i) flushed += rounded[i] == 0 && values[i] != 0;
  const DType precise = std::is_same_v<Number, float> ? DType::F32 : DType::F64;
  const Difference change =
      measureDifference({precise, reinterpret_cast<const std::byte*>(values)}, {dtype, codes.data()}, length, {});
  loss.merge({0, flushed, static_cast<double>(change.maxAbs), change.squaredDistance, change.squaresA});
  return loss;
}

}  // namespace

TensorPtr castTo(const TensorPtr& input, DType dtype, Overflow overflow) {
  const TensorPtr precise = comesFromACast(input) ? nullptr : input->unrounded();
  return std::make_shared<RoundedTensor>(precise ? precise : input, dtype, overflow, true);
}

TensorPtr roundedResult(TensorPtr precise, DType dtype) {
  return std::make_shared<RoundedTensor>(std::move(precise), dtype, Overflow::Error, false);
}

void RoundingLoss::merge(const RoundingLoss& other) {
  overflows += other.overflows;
  flushed += other.flushed;
  largestError = std::max(largestError, other.largestError);
  squaredError += other.squaredError;
  squares += other.squares;
}

RoundingLoss roundingLoss(const Tensor& rounded, Progress& progress) {
  const Tensor& source = *dynamic_cast<const RoundedTensor&>(rounded).source;
  const DType dtype = rounded.dtype();
  const auto known = source.memo().find<RememberedLoss>();
  const bool isKnown = known && known->dtype == dtype;
  if (isKnown || dtype == DType::F64 || (dtype == DType::F32 && fitsFloat32(source.dtype()))) {
    progress.advance(rounded.bytes());
    return isKnown ? known->loss : RoundingLoss();
  }
  const auto loss = reduceChunks<RoundingLoss>(ChunkPlan(rounded), progress, [&](const Box& box) {
    RoundingLoss ofBox;
    forEachDecodedSpan(source, box, [&](const auto* values, int64_t /*first*/, int64_t length) {
      ofBox.merge(lossOfSpan(dtype, values, length));
    });
    return ofBox;
  });
  source.memo().store(RememberedLoss{dtype, loss});
  return loss;
}

void settleValues(const Checkpoint& checkpoint, Progress& progress) {
  const std::vector<Entry>& entries = checkpoint.entries();
  for (const Entry& entry : entries) {
    if (!entry.isAlias && readingMayOverflow(entry.tensor)) progress.expect(entry.tensor->bytes());
  }
  parallelFor(std::ssize(entries), [&](int64_t i) {
    if (entries[i].isAlias) return;
    const Tensor& tensor = *entries[i].tensor;
    aboutTensor(entries[i].name, [&] {
      tensor.verify(progress);
      if (!readingMayOverflow(entries[i].tensor)) return;
      forEachChunk(ChunkPlan(tensor), progress,
                   [&](const Box& box) { tensor.read(box, Scratch(bytesOf(tensor.dtype(), box.count())).data()); });
    });
  });
}

}  // namespace weighbridge
