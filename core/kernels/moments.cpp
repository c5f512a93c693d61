#include "core/kernels/moments.h"

#include <algorithm>
#include <array>

#include "core/kernels/decode.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/moments.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/sums_inl.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

/// Sums in float32. The range and the zeros come from the stored bits, more of which fit into a vector.
template <DType Type>
struct MomentsInFloat {
  static constexpr bool kSumsExactly = Type == DType::I8 || Type == DType::U8;
  static constexpr bool kIsInteger = kSumsExactly || Type == DType::I32;
  using Code = hwy::UnsignedFromSize<Type == DType::F32 || Type == DType::I32    ? 4
                                     : Type == DType::BF16 || Type == DType::F16 ? 2
                                                                                 : 1>;
  using Codes = hn::CappedTag<Code, kVectorStep>;
  using SignedCodes = hn::RebindToSigned<Codes>;

  static HWY_INLINE hn::Vec<Codes> loadCodes(const std::byte* data, int64_t index) {
    return hn::LoadU(Codes(), reinterpret_cast<const Code*>(data) + index);
  }

  /// The least and greatest codes, read as unsigned and as signed, hold the values of each sign that are nearest to
  /// zero and farthest from it. Returns whether there is a zero.
  static bool findRange(const std::byte* data, int64_t count, Moments& moments) {
    const Codes codes;
    const int64_t lanes = hn::Lanes(codes);
    auto least = loadCodes(data, 0);
    auto greatest = least;
    auto leastSigned = hn::BitCast(SignedCodes(), least);
    auto greatestSigned = leastSigned;
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i += lanes) {
      const auto x = loadCodes(data, i);
      least = hn::Min(least, x);
      greatest = hn::Max(greatest, x);
      leastSigned = hn::Min(leastSigned, hn::BitCast(SignedCodes(), x));
      greatestSigned = hn::Max(greatestSigned, hn::BitCast(SignedCodes(), x));
    }
    if constexpr (Type == DType::I32) {
      moments.min = hn::GetLane(hn::MinOfLanes(SignedCodes(), leastSigned));
      moments.max = hn::GetLane(hn::MaxOfLanes(SignedCodes(), greatestSigned));
      return !hn::AllFalse(codes, hn::Eq(least, hn::Zero(codes)));
    }
    alignas(64) std::array<Code, 4 * kVectorStep> extremes;
    hn::Store(least, codes, &extremes[0]);
    hn::Store(greatest, codes, &extremes[lanes]);
    hn::Store(hn::BitCast(codes, leastSigned), codes, &extremes[2 * lanes]);
    hn::Store(hn::BitCast(codes, greatestSigned), codes, &extremes[3 * lanes]);

    const Floats floats;
    const auto* bytes = reinterpret_cast<const std::byte*>(extremes.data());
    auto low = loadFloats<Type>(bytes, 0);
    auto high = low;
    auto nearest = hn::Abs(low);
    for (int64_t i = 0; i < 4 * lanes; i += hn::Lanes(floats)) {
      const auto x = loadFloats<Type>(bytes, i);
      low = hn::Min(low, x);
      high = hn::Max(high, x);
      nearest = hn::Min(nearest, hn::Abs(x));
    }
    moments.min = hn::GetLane(hn::MinOfLanes(floats, low));
    moments.max = hn::GetLane(hn::MaxOfLanes(floats, high));
    return !hn::AllFalse(floats, hn::Eq(nearest, hn::Zero(floats)));
  }

  static int64_t countZeros(const std::byte* data, int64_t count) {
    const Codes codes;
    const auto magnitude = hn::Set(codes, std::numeric_limits<Code>::max() >> (kIsInteger ? 0 : 1));
    int64_t zeros = 0;
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i += hn::Lanes(codes)) {
      zeros += hn::CountTrue(codes, hn::Eq(hn::And(loadCodes(data, i), magnitude), hn::Zero(codes)));
    }
    return zeros;
  }

  /// Returns false for the values on which float32 would not be accurate.
  static bool run(const std::byte* data, int64_t count, Moments& moments) {
    const int64_t lanes = hn::Lanes(Floats());
    WideSum wideSum;
    WideSum wideSquares;
    for (int64_t i = 0; i < count;) {
      auto sumX = hn::Zero(Floats());
      auto sumY = sumX;
      auto squaresX = sumX;
      auto squaresY = sumX;
      // Sixteen additions per lane keep the rounding error of a partial sum under 1e-6; those of bytes are exact.
      for (const int64_t end = std::min(count, i + 32 * lanes); i < end; i += 2 * lanes) {
        hn::Vec<Floats> x;
        hn::Vec<Floats> y;
        loadPair<Type>(data, i, x, y);
        sumX = hn::Add(sumX, x);
        sumY = hn::Add(sumY, y);
        squaresX = hn::MulAdd(x, x, squaresX);
        squaresY = hn::MulAdd(y, y, squaresY);
      }
      wideSum.add(hn::Add(sumX, sumY));
      wideSquares.add(hn::Add(squaresX, squaresY));
    }
    const double squares = wideSquares.total();
    if (!std::isfinite(squares)) return false;
    moments = {.count = count};
    if (findRange(data, count, moments)) moments.zeros = countZeros(data, count);
    moments.mean = moments.min;
    if (moments.min == moments.max) return true;
    const double sum = wideSum.total();
    const double mean = sum / static_cast<double>(count);
    const double deviations = squares - sum * mean;
    moments.mean = mean;
    moments.squaredDeviations = deviations;
    const bool underflows = squares < 1e-25;
    const bool cancels = !kSumsExactly && deviations < squares / 5;
    return !underflows && !cancels;
  }
};

bool quickMoments(DType dtype, const std::byte* data, int64_t count, Moments& moments) {
  if (count % kVectorStep != 0) return false;
  if (dtype == DType::I32) return MomentsInFloat<DType::I32>::run(data, count, moments);
  if (!fitsFloat32(dtype)) return false;
  if (const auto run = kernelFor<MomentsInFloat>(dtype)) return run(data, count, moments);
  alignas(64) std::array<float, kKernelSpan> values;
  decode(dtype, data, count, values.data());
  return MomentsInFloat<DType::F32>::run(reinterpret_cast<std::byte*>(values.data()), count, moments);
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
  if (HWY_DYNAMIC_DISPATCH(quickMoments)(dtype, data, count, moments)) return moments;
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
