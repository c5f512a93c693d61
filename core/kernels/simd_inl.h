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

HWY_INLINE hn::Vec<Words> loadHalfWords(const std::byte* data, int64_t index) {
  const hn::Rebind<uint16_t, Floats> halves;
  return hn::PromoteTo(Words(), hn::LoadU(halves, reinterpret_cast<const uint16_t*>(data) + index));
}

/// One vector of F32, BF16 or F16 elements, widened to float.
template <DType Type>
HWY_INLINE hn::Vec<Floats> loadFloats(const std::byte* data, int64_t index) {
  const Floats floats;
  if constexpr (Type == DType::F32) {
    return hn::LoadU(floats, reinterpret_cast<const float*>(data) + index);
  } else if constexpr (Type == DType::BF16) {
    return hn::BitCast(floats, hn::ShiftLeft<16>(loadHalfWords(data, index)));
  } else {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    const hn::Rebind<hwy::float16_t, Floats> halves;
    return hn::PromoteTo(floats, hn::LoadU(halves, reinterpret_cast<const hwy::float16_t*>(data) + index));
#else
    // Highway's emulation turns infinity and NaN into large numbers.
    const Words words;
    const auto bits = loadHalfWords(data, index);
    const auto shifted = hn::BitCast(floats, hn::ShiftLeft<13>(hn::And(bits, hn::Set(words, 0x7FFF))));
    const auto scaled = hn::Mul(shifted, hn::Set(floats, 0x1p112F));
    const auto special = hn::Or(shifted, hn::BitCast(floats, hn::Set(words, 0x7F800000)));
    const auto magnitude = hn::IfThenElse(hn::Ge(scaled, hn::Set(floats, 65536.0F)), special, scaled);
    return hn::Or(magnitude, hn::BitCast(floats, hn::ShiftLeft<16>(hn::And(bits, hn::Set(words, 0x8000)))));
#endif
  }
}

template <class Tag>
HWY_INLINE double laneSum(Tag tag, hn::Vec<Tag> vector) {
  return hn::GetLane(hn::SumOfLanes(tag, vector));
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
