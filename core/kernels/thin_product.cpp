#include "core/kernels/thin_product.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/thin_product.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

/// `Rows` rows by two vectors of the result, which stay in registers.
template <int Rows>
HWY_INLINE void addThinPatch(const double* a, const StridedMatrix& layout, int64_t depth, const double* x,
                             int64_t width, double* y) {
  const Doubles tag;
  const int64_t lanes = hn::Lanes(tag);
  hn::Vec<Doubles> left[Rows];
  hn::Vec<Doubles> right[Rows];
  for (int row = 0; row < Rows; ++row) {
    left[row] = hn::LoadU(tag, y + row * width);
    right[row] = hn::LoadU(tag, y + row * width + lanes);
  }
  for (int64_t k = 0; k < depth; ++k, a += layout.columnStride, x += width) {
    const auto leftFactors = hn::LoadU(tag, x);
    const auto rightFactors = hn::LoadU(tag, x + lanes);
    for (int row = 0; row < Rows; ++row) {
      const auto element = hn::Set(tag, a[row * layout.rowStride]);
      left[row] = hn::MulAdd(element, leftFactors, left[row]);
      right[row] = hn::MulAdd(element, rightFactors, right[row]);
    }
  }
  for (int row = 0; row < Rows; ++row) {
    hn::StoreU(left[row], tag, y + row * width);
    hn::StoreU(right[row], tag, y + row * width + lanes);
  }
}

void addThinPatches(const StridedMatrix& a, const double* x, int64_t width, double* y) {
  // So many rows of x stay in the first-level cache while all rows of a pass by.
  constexpr int64_t kDepth = 64;
  const int64_t step = 2 * hn::Lanes(Doubles());
  for (int64_t k = 0; k < a.columns; k += kDepth) {
    const int64_t depth = std::min(kDepth, a.columns - k);
    for (int64_t row = 0; row < a.rows;) {
      const bool hasFour = row + 4 <= a.rows;
      const double* corner = a.data + row * a.rowStride + k * a.columnStride;
      for (int64_t j = 0; j < width; j += step) {
        hasFour ? addThinPatch<4>(corner, a, depth, x + k * width + j, width, y + row * width + j)
                : addThinPatch<1>(corner, a, depth, x + k * width + j, width, y + row * width + j);
      }
      row += hasFour ? 4 : 1;
    }
  }
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weighbridge {

HWY_EXPORT(addThinPatches);

void addThinProduct(const StridedMatrix& a, const double* x, int64_t width, double* y) {
  HWY_DYNAMIC_DISPATCH(addThinPatches)(a, x, width, y);
}

}  // namespace weighbridge
#endif
