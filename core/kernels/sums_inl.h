// Included once per instruction set, like simd_inl.h.
#if defined(WEIGHBRIDGE_SUMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WEIGHBRIDGE_SUMS_INL_H
#undef WEIGHBRIDGE_SUMS_INL_H
#else
#define WEIGHBRIDGE_SUMS_INL_H
#endif

#include <array>

#include "core/kernels/simd_inl.h"

// What the kernels that sum over elements share. The order of the elements does not matter to them.
HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

/// `Kernel<dtype>::run` for the dtypes that `loadPair` takes; null for the others, which have to be decoded first.
template <template <DType> class Kernel>
auto* kernelFor(DType dtype) {
  switch (dtype) {
      // clang-format off
    case DType::F32: return &Kernel<DType::F32>::run;
    case DType::BF16: return &Kernel<DType::BF16>::run;
    case DType::F16: return &Kernel<DType::F16>::run;
    case DType::F8_E4M3: return &Kernel<DType::F8_E4M3>::run;
    case DType::F8_E5M2: return &Kernel<DType::F8_E5M2>::run;
    case DType::I8: return &Kernel<DType::I8>::run;
    case DType::U8: return &Kernel<DType::U8>::run;
    default: return decltype(&Kernel<DType::F32>::run){};
      // clang-format on
  }
}

/// Two vectors' worth of elements, in an order that depends only on the dtype.
template <DType Type>
HWY_INLINE void loadPair(const std::byte* data, int64_t index, hn::Vec<Floats>& x, hn::Vec<Floats>& y) {
  if constexpr (Type == DType::BF16) {
    const auto bits = hn::BitCast(Words(), loadFloats<DType::F32>(data + 2 * index, 0));
    x = hn::BitCast(Floats(), hn::ShiftLeft<16>(bits));
    y = hn::BitCast(Floats(), hn::And(bits, hn::Set(Words(), 0xFFFF0000)));
  } else {
    x = loadFloats<Type>(data, index);
    y = loadFloats<Type>(data, index + hn::Lanes(Floats()));
  }
}

/// Takes over short float32 sums before their rounding errors can grow.
class WideSum {
 public:
  HWY_INLINE void add(hn::Vec<Floats> partial) {
    alignas(64) std::array<float, kLanes> lanes;
    hn::Store(partial, Floats(), lanes.data());
    for (size_t i = 0; i < hn::Lanes(Floats()); i += hn::Lanes(Doubles())) {
      const auto wide = hn::PromoteTo(Doubles(), hn::Load(hn::Rebind<float, Doubles>(), lanes.data() + i));
      hn::Store(hn::Add(wide, hn::Load(Doubles(), sums_.data())), Doubles(), sums_.data());
    }
  }
  HWY_INLINE double total() const { return laneSum(Doubles(), hn::Load(Doubles(), sums_.data())); }

 private:
  static constexpr size_t kLanes = hn::MaxLanes(Floats());
  alignas(64) std::array<double, hn::MaxLanes(Doubles())> sums_{};
};

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
