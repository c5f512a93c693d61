// Included once per instruction set, after <hwy/highway.h>, so the guard toggles as Highway prescribes.
#if defined(WEIGHBRIDGE_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WEIGHBRIDGE_SIMD_INL_H
#undef WEIGHBRIDGE_SIMD_INL_H
#else
#define WEIGHBRIDGE_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include "core/kernels/bits.h"
#include "core/tensor/dtype.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Doubles = hn::CappedTag<double, 8>;
using Words = hn::RebindToUnsigned<Floats>;
using Halves = hn::Rebind<uint16_t, Floats>;

/// As many elements as `Floats` has lanes.
template <class Stored>
HWY_INLINE auto loadStored(const std::byte* data, int64_t index) {
  return hn::LoadU(hn::Rebind<Stored, Floats>(), reinterpret_cast<const Stored*>(data) + index);
}

HWY_INLINE hn::Vec<Floats> widenFloat16(hn::Vec<Halves> halves) {
  const Floats floats;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  return hn::PromoteTo(floats, hn::BitCast(hn::Rebind<hwy::float16_t, Floats>(), halves));
#else
  // Highway's emulation turns infinity and NaN into large numbers.
  const Words words;
  const auto bits = hn::PromoteTo(words, halves);
  const auto shifted = hn::BitCast(floats, hn::ShiftLeft<13>(hn::And(bits, hn::Set(words, 0x7FFF))));
  const auto scaled = hn::Mul(shifted, hn::Set(floats, 0x1p112F));
  const auto special = hn::Or(shifted, hn::BitCast(floats, hn::Set(words, 0x7F800000)));
  const auto magnitude = hn::IfThenElse(hn::Ge(scaled, hn::Set(floats, 65536.0F)), special, scaled);
  return hn::Or(magnitude, hn::BitCast(floats, hn::ShiftLeft<16>(hn::And(bits, hn::Set(words, 0x8000)))));
#endif
}

/// One vector of elements, as floats. That rounds large I32 elements, and no others.
template <DType Type>
HWY_INLINE hn::Vec<Floats> loadFloats(const std::byte* data, int64_t index) {
  const Floats floats;
  const Halves halves;
  if constexpr (Type == DType::F32) {
    return loadStored<float>(data, index);
  } else if constexpr (Type == DType::BF16) {
    return hn::BitCast(floats, hn::ShiftLeft<16>(hn::PromoteTo(Words(), loadStored<uint16_t>(data, index))));
  } else if constexpr (Type == DType::F16) {
    return widenFloat16(loadStored<uint16_t>(data, index));
  } else if constexpr (Type == DType::F8_E5M2) {
    return widenFloat16(hn::ShiftLeft<8>(hn::PromoteTo(halves, loadStored<uint8_t>(data, index))));
  } else if constexpr (Type == DType::F8_E4M3) {
    // A float16 of 1/256 the value. The shift leaves the sign in the exponent's top bit too. Only NaN should set that
    // bit, and only its code carries into it.
    const auto extended = hn::PromoteTo(hn::RebindToSigned<Halves>(), loadStored<int8_t>(data, index));
    const auto bits = hn::ShiftLeft<7>(hn::BitCast(halves, extended));
    const auto stray = hn::And(hn::Add(bits, hn::Set(halves, 0x80)), hn::Set(halves, 0x4000));
    return hn::Mul(widenFloat16(hn::Xor(bits, stray)), hn::Set(floats, 256));
  } else if constexpr (Type == DType::I32) {
    return hn::ConvertTo(floats, loadStored<int32_t>(data, index));
  } else {
    static_assert(Type == DType::I8 || Type == DType::U8);
    using Stored = std::conditional_t<Type == DType::I8, int8_t, uint8_t>;
    return hn::ConvertTo(floats, hn::PromoteTo(hn::RebindToSigned<Floats>(), loadStored<Stored>(data, index)));
  }
}

template <class Tag>
HWY_INLINE double laneSum(Tag tag, hn::Vec<Tag> vector) {
  return hn::GetLane(hn::SumOfLanes(tag, vector));
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
