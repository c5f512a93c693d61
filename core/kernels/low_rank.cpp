#include "core/kernels/low_rank.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/low_rank.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

constexpr int64_t kLanes = hn::MaxLanes(Floats());
/// A block's sums stay in registers: two vectors for each of its rows.
constexpr int64_t kBlockWidth = 2 * kLanes;
constexpr int kBlockRows = kLanes == 16 ? 8 : 4;

HWY_INLINE const float* packedColumn(const float* strips, int64_t column, int64_t rank) {
  return strips + column / kStripWidth * kStripWidth * rank + column % kStripWidth;
}

template <int Rows>
HWY_INLINE void addBlock(const float* left, const float* right, int64_t rank, float scale, float* out, int64_t stride) {
  const Floats floats;
  const auto zero = hn::Zero(floats);
  hn::Vec<Floats> sums[Rows][2];
  for (auto& row : sums) row[0] = row[1] = zero;
  for (int64_t k = 0; k < rank; ++k) {
    const auto low = hn::LoadU(floats, right + k * kStripWidth);
    const auto high = hn::LoadU(floats, right + k * kStripWidth + kLanes);
    for (int row = 0; row < Rows; ++row) {
      const auto weight = hn::Set(floats, left[k * kStripWidth + row]);
      sums[row][0] = hn::MulAdd(weight, low, sums[row][0]);
      sums[row][1] = hn::MulAdd(weight, high, sums[row][1]);
    }
  }
  for (int row = 0; row < Rows; ++row) {
    for (int half = 0; half < 2; ++half) {
      float* values = out + row * stride + half * kLanes;
      // Adding zero keeps the compiler from fusing the scaling with the sum below, which PEFT rounds separately.
      const auto update = hn::MulAdd(sums[row][half], hn::Set(floats, scale), zero);
      hn::StoreU(hn::Add(hn::LoadU(floats, values), update), floats, values);
    }
  }
}

template <int Rows>
void addRows(const float* left, PackedColumns right, int64_t rank, float scale, float* out, int64_t stride) {
  for (int64_t done = 0; done < right.count;) {
    const int64_t skipped = (right.first + done) % kBlockWidth;
    const int64_t width = std::min(kBlockWidth - skipped, right.count - done);
    const float* block = packedColumn(right.strips, right.first + done - skipped, rank);
    if (width == kBlockWidth) {
      addBlock<Rows>(left, block, rank, scale, out + done, stride);
    } else {
      float edge[Rows][kBlockWidth] = {};
      addBlock<Rows>(left, block, rank, scale, edge[0], kBlockWidth);
      for (int row = 0; row < Rows; ++row) {
        for (int64_t i = 0; i < width; ++i) out[row * stride + done + i] += edge[row][skipped + i];
      }
    }
    done += width;
  }
}

/// Takes blocks of `Rows` while they fit in the strip, and leaves the rest to smaller ones.
template <int Rows>
void addStrip(const float* left, int64_t rows, PackedColumns right, int64_t rank, float scale, float* out,
              int64_t stride) {
  int64_t row = 0;
  for (; row + Rows <= rows; row += Rows) addRows<Rows>(left + row, right, rank, scale, out + row * stride, stride);
  if constexpr (Rows > 1) {
    if (row < rows) addStrip<Rows / 2>(left + row, rows - row, right, rank, scale, out + row * stride, stride);
  }
}

void addPackedProduct(PackedColumns left, PackedColumns right, int64_t rank, float scale, float* out, int64_t stride) {
  for (int64_t done = 0; done < left.count;) {
    const int64_t rows = std::min(kStripWidth - (left.first + done) % kStripWidth, left.count - done);
    addStrip<kBlockRows>(packedColumn(left.strips, left.first + done, rank), rows, right, rank, scale,
                         out + done * stride, stride);
    done += rows;
  }
}

UpdateTally tallySpans(const UpdateSpans& spans, int64_t count) {
  const Floats floats;
  auto weightSquares = hn::Zero(floats);
  auto updateSquares = hn::Zero(floats);
  UpdateTally tally;
  for (int64_t i = 0; i < count; i += kLanes) {
    const auto weight = hn::LoadU(floats, spans.weight + i);
    const auto update = hn::LoadU(floats, spans.update + i);
    weightSquares = hn::MulAdd(weight, weight, weightSquares);
    updateSquares = hn::MulAdd(update, update, updateSquares);
    const auto updated = hn::Gt(hn::Abs(update), hn::Zero(floats));
    const auto same = hn::Eq(hn::LoadU(floats, spans.roundedBefore + i), hn::LoadU(floats, spans.roundedAfter + i));
    tally.updated += hn::CountTrue(floats, updated);
    tally.lost += hn::CountTrue(floats, hn::And(updated, same));
  }
  tally.weightSquares = laneSum(floats, weightSquares);
  tally.updateSquares = laneSum(floats, updateSquares);
  return tally;
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weighbridge {
namespace {

HWY_EXPORT(addPackedProduct);
HWY_EXPORT(tallySpans);

}  // namespace

void addLowRankProduct(PackedColumns left, PackedColumns right, int64_t rank, float scale, float* out, int64_t stride) {
  HWY_DYNAMIC_DISPATCH(addPackedProduct)(left, right, rank, scale, out, stride);
}

void addScaled(const float* values, const float* others, float scale, int64_t count, float* out) {
  for (int64_t i = 0; i < count; ++i) out[i] = values[i] + scale * others[i];
}

void UpdateTally::merge(const UpdateTally& other) {
  weightSquares += other.weightSquares;
  updateSquares += other.updateSquares;
  updated += other.updated;
  lost += other.lost;
}

UpdateTally tallyUpdate(const UpdateSpans& spans, int64_t count) {
  return HWY_DYNAMIC_DISPATCH(tallySpans)(spans, count);
}

}  // namespace weighbridge
#endif
