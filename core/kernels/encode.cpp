#include "core/kernels/encode.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/base/error.h"
#include "core/kernels/decode.h"
#include "core/kernels/narrow_float.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/encode.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

template <DType Type>
HWY_INLINE void storeRounded(hn::Vec<Floats> values, uint16_t* out) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  if constexpr (Type == DType::F16) {
    const hn::Rebind<hwy::float16_t, Floats> halves;
    return hn::StoreU(hn::DemoteTo(halves, values), halves, reinterpret_cast<hwy::float16_t*>(out));
  }
#endif
  // Highway's own conversions truncate, so the rounding is spelled out.
  constexpr int kDropped = Type == DType::BF16 ? 16 : 13;
  const Words words;
  const auto bits = hn::BitCast(words, Type == DType::BF16 ? values : hn::Abs(values));
  const auto odd = hn::And(hn::ShiftRight<kDropped>(bits), hn::Set(words, 1));
  auto codes = hn::ShiftRight<kDropped>(hn::Add(hn::Add(bits, hn::Set(words, (1 << (kDropped - 1)) - 1)), odd));
  if constexpr (Type == DType::F16) {
    const auto half = hn::Set(Floats(), 0.5F);
    const auto subnormal = hn::Sub(hn::BitCast(words, hn::Add(hn::Abs(values), half)), hn::BitCast(words, half));
    codes =
        hn::IfThenElse(hn::Lt(bits, hn::Set(words, 113 << 23)), subnormal, hn::Sub(codes, hn::Set(words, 112 << 10)));
    codes = hn::Or(codes, hn::And(hn::ShiftRight<16>(hn::BitCast(words, values)), hn::Set(words, 0x8000)));
  }
  const hn::Rebind<uint16_t, Floats> narrow;
  hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(hn::RebindToSigned<Floats>(), codes)), narrow, out);
}

template <DType Type>
uint32_t narrowAll(const float* values, int64_t count, uint16_t* out) {
  const Words words;
  auto largest = hn::Zero(words);
  for (int64_t i = 0; i < count; i += hn::Lanes(Floats())) {
    const auto loaded = hn::LoadU(Floats(), values + i);
    largest = hn::Max(largest, hn::BitCast(words, hn::Abs(loaded)));
    storeRounded<Type>(loaded, out + i);
  }
  return hn::GetLane(hn::MaxOfLanes(words, largest));
}

/// Right for values within the range. Returns the bits of the largest magnitude, in which NaN counts as largest.
uint32_t narrowToHalves(DType dtype, const float* values, int64_t count, std::byte* out) {
  auto* codes = reinterpret_cast<uint16_t*>(out);
  return dtype == DType::BF16 ? narrowAll<DType::BF16>(values, count, codes)
                              : narrowAll<DType::F16>(values, count, codes);
}

template <class Code>
int64_t encodeCodes(NarrowFloat type, const float* values, int64_t count, Code* out) {
  const hn::RebindToSigned<Floats> ints;
  const hn::Rebind<Code, Floats> narrow;
  const auto all = [&](uint32_t value) { return hn::Set(ints, static_cast<int32_t>(value)); };
  constexpr uint32_t kSign = 1U << (8 * sizeof(Code) - 1);
  const int dropped = 23 - type.mantissaBits;
  const uint32_t smallestNormal = (128 - type.bias) << 23;
  // Adding this leaves a subnormal's code in the low bits, rounded by the processor.
  const auto aligner = all(smallestNormal + (dropped << 23));
  // Where the code of negative zero means NaN, zero has no sign.
  const auto smallestSigned = all(type.nanCode == kSign ? 1 : 0);
  int64_t overflows = 0;
  for (int64_t i = 0; i < count; i += hn::Lanes(ints)) {
    const auto loaded = hn::LoadU(Floats(), values + i);
    const auto bits = hn::BitCast(ints, hn::Abs(loaded));
    const auto odd = hn::And(hn::ShiftRightSame(bits, dropped), all(1));
    const auto rebiased = hn::Add(bits, all((1U << (dropped - 1)) - 1 - ((127 - type.bias) << 23)));
    const auto subnormal =
        hn::Sub(hn::BitCast(ints, hn::Add(hn::Abs(loaded), hn::BitCast(Floats(), aligner))), aligner);
    auto code = hn::IfThenElse(hn::Lt(bits, all(smallestNormal)), subnormal,
                               hn::ShiftRightSame(hn::Add(rebiased, odd), dropped));
    const auto isNaN = hn::Gt(bits, all(0x7F800000));
    const auto isSpecial = hn::Gt(bits, all(type.hasInfinity ? 0x7F7FFFFF : 0x7F800000));
    overflows += hn::CountTrue(ints, hn::AndNot(isSpecial, hn::Gt(code, all(type.largestCode))));
    code = hn::IfThenElse(isSpecial, hn::IfThenElse(isNaN, all(type.nanCode), all(type.largestCode + 1)),
                          hn::Min(code, all(type.largestCode)));
    const auto sign = hn::And(hn::BroadcastSignBit(hn::BitCast(ints, loaded)), all(kSign));
    hn::StoreU(hn::DemoteTo(narrow, hn::Or(code, hn::IfThenZeroElse(hn::Lt(code, smallestSigned), sign))), narrow,
               out + i);
  }
  return overflows;
}

/// Right for any value. Like `narrowToHalves`, it takes whole vector steps.
int64_t narrowCarefully(const NarrowFloat& type, const float* values, int64_t count, std::byte* out) {
  return info(type.dtype).blockBytes == 1 ? encodeCodes(type, values, count, reinterpret_cast<uint8_t*>(out))
                                          : encodeCodes(type, values, count, reinterpret_cast<uint16_t*>(out));
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weighbridge {
namespace {

HWY_EXPORT(narrowToHalves);
HWY_EXPORT(narrowCarefully);

constexpr auto kNarrowFloats = std::to_array<NarrowFloat>({
    {DType::BF16, 7, 127, 0x7F7F, 0x7FC0, true},
    {DType::F16, 10, 15, 0x7BFF, 0x7E00, true},
    {DType::F8_E5M2, 2, 15, 0x7B, 0x7F, true},
    {DType::F8_E4M3, 3, 7, 0x7E, 0x7F, false},
    {DType::F8_E5M2FNUZ, 2, 16, 0x7F, 0x80, false},
    {DType::F8_E4M3FNUZ, 3, 8, 0x7F, 0x80, false},
});

const NarrowFloat& narrowFloat(DType dtype) {
  const auto* found = std::ranges::find(kNarrowFloats, dtype, &NarrowFloat::dtype);
  if (found == kNarrowFloats.end()) throw Error("values cannot be rounded to {}", nameOf(dtype));
  return *found;
}

int64_t encodeNarrow(const NarrowFloat& type, const float* values, int64_t count, std::byte* out) {
  const int64_t whole = count / kVectorStep * kVectorStep;
  const auto limit = std::bit_cast<uint32_t>(static_cast<float>(largestValue(type.dtype)));
  const bool isDone =
      info(type.dtype).blockBytes == 2 && HWY_DYNAMIC_DISPATCH(narrowToHalves)(type.dtype, values, whole, out) <= limit;
  int64_t overflows = isDone ? 0 : HWY_DYNAMIC_DISPATCH(narrowCarefully)(type, values, whole, out);
  if (whole == count) return overflows;
  std::array<float, kVectorStep> padded{};
  alignas(uint16_t) std::array<std::byte, 2 * kVectorStep> codes;
  std::copy(values + whole, values + count, padded.begin());
  overflows += HWY_DYNAMIC_DISPATCH(narrowCarefully)(type, padded.data(), kVectorStep, codes.data());
  std::copy_n(codes.begin(), bytesOf(type.dtype, count - whole), out + bytesOf(type.dtype, whole));
  return overflows;
}

/// An inexact result gets an odd last bit, so that rounding it again to fewer bits is as good as rounding once.
float roundedToOdd(double value) {
  const auto nearest = static_cast<float>(value);
  if (nearest == value || std::isnan(value)) return nearest;
  const uint32_t towardsZero = std::bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(value) ? 1 : 0);
  return std::bit_cast<float>(towardsZero | 1);
}

template <class Stored, class Number>
int64_t encodeWide(const Number* values, int64_t count, std::byte* out) {
  int64_t overflows = 0;
  for (int64_t i = 0; i < count; ++i) {
    auto stored = static_cast<Stored>(values[i]);
    if (sizeof(Stored) < sizeof(Number) && std::isinf(stored) && std::isfinite(values[i])) {
      stored = std::copysign(std::numeric_limits<Stored>::max(), stored);
      ++overflows;
    }
    std::memcpy(out + i * sizeof(Stored), &stored, sizeof(Stored));
  }
  return overflows;
}

}  // namespace

bool isEncodable(DType dtype) {
  return dtype == DType::F32 || dtype == DType::F64 ||
         std::ranges::count(kNarrowFloats, dtype, &NarrowFloat::dtype) > 0;
}

double largestValue(DType dtype) {
  if (dtype == DType::F64) return std::numeric_limits<double>::max();
  if (dtype == DType::F32) return std::numeric_limits<float>::max();
  float value = 0;
  decode(dtype, reinterpret_cast<const std::byte*>(&narrowFloat(dtype).largestCode), 1, &value);
  return value;
}

int64_t encode(DType dtype, const float* values, int64_t count, std::byte* out) {
  if (dtype == DType::F64) return encodeWide<double>(values, count, out);
  if (dtype == DType::F32) return encodeWide<float>(values, count, out);
  return encodeNarrow(narrowFloat(dtype), values, count, out);
}

int64_t encode(DType dtype, const double* values, int64_t count, std::byte* out) {
  if (dtype == DType::F64) return encodeWide<double>(values, count, out);
  if (dtype == DType::F32) return encodeWide<float>(values, count, out);
  std::array<float, kKernelSpan> narrowed;
  int64_t overflows = 0;
  for (int64_t first = 0; first < count; first += kKernelSpan) {
    const int64_t length = std::min(kKernelSpan, count - first);
    std::transform(values + first, values + first + length, narrowed.begin(), roundedToOdd);
    overflows += encode(dtype, narrowed.data(), length, out + bytesOf(dtype, first));
  }
  return overflows;
}

}  // namespace weighbridge
#endif
