#include "core/kernels/moments.h"

#include <algorithm>
#include <array>

#include "core/kernels/decode.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/moments.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

/// One pass in float32. Returns false for the values on which that would not be accurate.
template <DType Type>
bool momentsInFloat(const std::byte* data, int64_t count, Moments& moments) {
  const Floats floats;
  const int64_t lanes = hn::Lanes(floats);
  auto low = loadFloats<Type>(data, 0);
  auto high = low;
  double sum = 0;
  double squares = 0;
  int64_t zeros = 0;
  for (int64_t i = 0; i < count;) {
    auto partialSum = hn::Zero(floats);
    auto partialSquares = hn::Zero(floats);
    // Sixteen additions per lane keep the rounding error of a partial sum under 1e-6.
    for (const int64_t end = std::min(count, i + 32 * lanes); i < end; i += 2 * lanes) {
      const auto x = loadFloats<Type>(data, i);
      const auto y = loadFloats<Type>(data, i + lanes);
      partialSum = hn::Add(partialSum, hn::Add(x, y));
      partialSquares = hn::Add(partialSquares, hn::MulAdd(x, x, hn::Mul(y, y)));
      low = hn::Min(low, hn::Min(x, y));
      high = hn::Max(high, hn::Max(x, y));
      zeros += hn::CountTrue(floats, hn::Eq(x, hn::Zero(floats))) + hn::CountTrue(floats, hn::Eq(y, hn::Zero(floats)));
    }
    sum += laneSum(floats, partialSum);
    squares += laneSum(floats, partialSquares);
  }
  if (!std::isfinite(squares)) return false;
  const float min = hn::GetLane(hn::MinOfLanes(floats, low));
  const float max = hn::GetLane(hn::MaxOfLanes(floats, high));
  const double mean = sum / static_cast<double>(count);
  const double deviations = squares - sum * mean;
  moments = {count, zeros, 0, 0, min, max, min == max ? min : mean, min == max ? 0 : deviations};
  const bool underflows = squares < 1e-25;
  const bool cancels = deviations < squares / 5;
  return min == max || !(underflows || cancels);
}

bool quickMoments(DType dtype, const std::byte* data, int64_t count, Moments& moments) {
  if (dtype == DType::BF16) return momentsInFloat<DType::BF16>(data, count, moments);
  if (dtype == DType::F16) return momentsInFloat<DType::F16>(data, count, moments);
  return momentsInFloat<DType::F32>(data, count, moments);
}

/// Two passes in float64: the range, then sums around its middle, scaled so that nothing overflows.
Moments carefulMoments(const double* values, int64_t count) {
  const Doubles doubles;
  const int64_t lanes = hn::Lanes(doubles);
  const auto infinity = hn::Set(doubles, std::numeric_limits<double>::infinity());
  Moments moments{.count = count};
  auto low = infinity;
  auto high = hn::Neg(infinity);
  int64_t finite = 0;
  for (int64_t i = 0; i < count; i += lanes) {
    const auto x = hn::LoadU(doubles, values + i);
    const auto isFinite = hn::Lt(hn::Abs(x), infinity);
    finite += hn::CountTrue(doubles, isFinite);
    moments.infinities += hn::CountTrue(doubles, hn::Eq(hn::Abs(x), infinity));
    moments.zeros += hn::CountTrue(doubles, hn::Eq(x, hn::Zero(doubles)));
    low = hn::Min(low, hn::IfThenElse(isFinite, x, infinity));
    high = hn::Max(high, hn::IfThenElse(isFinite, x, hn::Neg(infinity)));
  }
  moments.nans = count - finite - moments.infinities;
  if (finite == 0) return moments;
  moments.min = hn::GetLane(hn::MinOfLanes(doubles, low));
  moments.max = hn::GetLane(hn::MaxOfLanes(doubles, high));

  const double scale = std::ldexp(1.0, -std::clamp(std::ilogb(moments.largestMagnitude()), -1000, 1000));
  const auto middle = static_cast<double>((moments.min + moments.max) / 2 * scale);
  auto sum = hn::Zero(doubles);
  auto squares = hn::Zero(doubles);
  for (int64_t i = 0; i < count; i += lanes) {
    const auto x = hn::LoadU(doubles, values + i);
    const auto centred = hn::MulSub(x, hn::Set(doubles, scale), hn::Set(doubles, middle));
    const auto offset = hn::IfThenElseZero(hn::Lt(hn::Abs(x), infinity), centred);
    sum = hn::Add(sum, offset);
    squares = hn::MulAdd(offset, offset, squares);
  }
  const long double total = laneSum(doubles, sum);
  moments.mean = (middle + total / finite) / scale;
  moments.squaredDeviations = std::max(0.0L, laneSum(doubles, squares) - total * total / finite) / scale / scale;
  return moments;
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weighbridge {
namespace {

HWY_EXPORT(quickMoments);
HWY_EXPORT(carefulMoments);

bool tryQuickMoments(DType dtype, const std::byte* data, int64_t count, Moments& moments) {
  if (!fitsFloat32(dtype) || count % kVectorStep != 0) return false;
  if (loadsDirectly(dtype)) return HWY_DYNAMIC_DISPATCH(quickMoments)(dtype, data, count, moments);
  alignas(64) std::array<float, kKernelSpan> values;
  decode(dtype, data, count, values.data());
  return HWY_DYNAMIC_DISPATCH(quickMoments)(DType::F32, reinterpret_cast<std::byte*>(values.data()), count, moments);
}

template <class Integer>
void setExactRange(const std::byte* data, Moments& moments) {
  auto low = loadAs<Integer>(data);
  Integer high = low;
  for (int64_t i = 1; i < moments.count; ++i) {
    low = std::min(low, loadAs<Integer>(data, i));
    high = std::max(high, loadAs<Integer>(data, i));
  }
  moments.min = low;
  moments.max = high;
}

Moments momentsOfSpan(DType dtype, const std::byte* data, int64_t count) {
  Moments moments;
  if (tryQuickMoments(dtype, data, count, moments)) return moments;
  alignas(64) std::array<double, kKernelSpan> values;
  decode(dtype, data, count, values.data());
  const int64_t padding = roundUpToVectorStep(count) - count;
  std::fill_n(values.data() + count, padding, std::numeric_limits<double>::quiet_NaN());
  moments = HWY_DYNAMIC_DISPATCH(carefulMoments)(values.data(), count + padding);
  moments.count -= padding;
  moments.nans -= padding;
  if (moments.largestMagnitude() >= 0x1p53) {
    if (dtype == DType::I64) setExactRange<int64_t>(data, moments);
    if (dtype == DType::U64) setExactRange<uint64_t>(data, moments);
  }
  return moments;
}

}  // namespace

void Moments::merge(const Moments& other) {
  if (finite() == 0) {
    min = other.min;
    max = other.max;
    mean = other.mean;
    squaredDeviations = other.squaredDeviations;
  } else if (other.finite() > 0) {
    const long double share = static_cast<long double>(other.finite()) / (finite() + other.finite());
    const long double step = other.mean - mean;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
    mean += step * share;
    squaredDeviations += other.squaredDeviations + step * step * share * finite();
  }
  count += other.count;
  zeros += other.zeros;
  nans += other.nans;
  infinities += other.infinities;
}

Moments measureMoments(DType dtype, const std::byte* data, int64_t count) {
  Moments moments;
  for (int64_t first = 0, length = 0; first < count; first += length) {
    length = std::min(kKernelSpan, count - first);
    if (length > kVectorStep) length -= length % kVectorStep;
    moments.merge(momentsOfSpan(dtype, data + bytesOf(dtype, first), length));
  }
  return moments;
}

}  // namespace weighbridge
#endif
