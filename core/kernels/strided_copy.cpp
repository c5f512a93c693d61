#include "core/kernels/strided_copy.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/strided_copy.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

/// Transposes a square whose rows are one vector of at most 128 bits.
template <class Tag>
HWY_INLINE void transposeVectors(const std::byte* from, int64_t fromStride, std::byte* to, int64_t toStride) {
  using Word = hn::TFromD<Tag>;
  constexpr int kSide = hn::MaxLanes(Tag());
  std::array<hn::Vec<Tag>, kSide> rows;
  for (int i = 0; i < kSide; ++i) rows[i] = hn::LoadU(Tag(), reinterpret_cast<const Word*>(from + i * fromStride));
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 4
  for (int round = 1; round < kSide; round *= 2) {
    const auto before = rows;
    for (int i = 0; i < kSide / 2; ++i) {
      rows[2 * i] = hn::InterleaveLower(Tag(), before[i], before[i + kSide / 2]);
      rows[2 * i + 1] = hn::InterleaveUpper(Tag(), before[i], before[i + kSide / 2]);
    }
  }
#endif
  for (int i = 0; i < kSide; ++i) hn::StoreU(rows[i], Tag(), reinterpret_cast<Word*>(to + i * toStride));
}

/// Goes through a small buffer, so that each cache line of either side is visited once: rows a power of two apart
/// share one set of the cache, and would not stay there.
template <class Word>
void transposeLines(const std::byte* from, int64_t fromStride, std::byte* to, int64_t toStride) {
  using Tag = hn::CappedTag<Word, 16 / sizeof(Word)>;
  constexpr int64_t kSide = kCacheLine / sizeof(Word);
  constexpr int64_t kStep = hn::MaxLanes(Tag());
  alignas(kCacheLine) std::array<std::byte, kSide * kCacheLine> square;
  // The processor cannot foresee strides like these. The squares beside this one come soon.
  for (int64_t row = 0; row < kSide; ++row) {
    __builtin_prefetch(to + row * toStride + kCacheLine, 1, 2);
    __builtin_prefetch(from + row * fromStride + kCacheLine, 0, 2);
  }
  for (int64_t row = 0; row < kSide; row += kStep) {
    for (int64_t column = 0; column < kSide; column += kStep) {
      transposeVectors<Tag>(from + row * fromStride + column * sizeof(Word), fromStride,
                            &square[column * kCacheLine + row * sizeof(Word)], kCacheLine);
    }
  }
  for (int64_t row = 0; row < kSide; ++row) std::memcpy(to + row * toStride, &square[row * kCacheLine], kCacheLine);
}

/// Transposes a square whose rows are one cache line of 1-, 2- or 4-byte elements.
void transposeSquare(const std::byte* from, int64_t fromStride, std::byte* to, int64_t toStride, int64_t bytes) {
  const auto transpose = bytes == 1   ? transposeLines<uint8_t>
                         : bytes == 2 ? transposeLines<uint16_t>
                                      : transposeLines<uint32_t>;
  transpose(from, fromStride, to, toStride);
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weighbridge {
namespace {

HWY_EXPORT(transposeSquare);

struct CopyAxis {
  int64_t extent;
  int64_t from;
  int64_t to;
};

/// Goes in small squares, so that a transposition uses each cache line fully on both sides.
/// `FixedBytes` lets the compiler turn the copy into one move; 0 means any size.
template <int64_t FixedBytes>
void copyPlane(const std::byte* from, std::byte* to, CopyAxis rows, CopyAxis columns, int64_t bytes) {
  constexpr int64_t kSide = 32;
  // Eight at a time, since lines a power of two apart share one set of the cache.
  constexpr int64_t kColumns = 8;
  for (int64_t top = 0; top < rows.extent; top += kSide) {
    const int64_t bottom = std::min(rows.extent, top + kSide);
    for (int64_t left = 0; left < columns.extent; left += kColumns) {
      const int64_t width = std::min(kColumns, columns.extent - left);
      for (int64_t row = top; row < bottom; ++row) {
        const std::byte* source = from + row * rows.from + left * columns.from;
        std::byte* target = to + row * rows.to + left * columns.to;
        for (int64_t i = 0; i < width; ++i) {
          std::memcpy(target + i * columns.to, source + i * columns.from, FixedBytes > 0 ? FixedBytes : bytes);
        }
      }
    }
  }
}

void transposePlane(const std::byte* from, std::byte* to, CopyAxis rows, CopyAxis columns, int64_t bytes) {
  const int64_t side = kCacheLine / bytes;
  // Bands of a few squares keep both sides within the pages that the processor remembers.
  const int64_t band = 8 * side;
  for (int64_t first = 0; first < columns.extent; first += band) {
    for (int64_t row = 0; row < rows.extent; row += side) {
      for (int64_t column = first; column < std::min(columns.extent, first + band); column += side) {
        // The last squares overlap their neighbours.
        const int64_t top = std::min(row, rows.extent - side);
        const int64_t left = std::min(column, columns.extent - side);
        HWY_DYNAMIC_DISPATCH(transposeSquare)(from + top * bytes + left * columns.from, columns.from,
                                              to + top * rows.to + left * bytes, rows.to, bytes);
      }
    }
  }
}

void copyAxes(const std::byte* from, std::byte* to, std::span<const CopyAxis> axes, int64_t bytes) {
  if (axes.size() > 2) {
    for (int64_t i = 0; i < axes[0].extent; ++i) {
      copyAxes(from + i * axes[0].from, to + i * axes[0].to, axes.subspan(1), bytes);
    }
    return;
  }
  const bool transposes = axes[0].from == bytes && axes[1].to == bytes && (bytes == 1 || bytes == 2 || bytes == 4);
  if (transposes && std::min(axes[0].extent, axes[1].extent) * bytes >= kCacheLine) {
    return transposePlane(from, to, axes[0], axes[1], bytes);
  }
  const auto copy = bytes == 1   ? copyPlane<1>
                    : bytes == 2 ? copyPlane<2>
                    : bytes == 4 ? copyPlane<4>
                    : bytes == 8 ? copyPlane<8>
                                 : copyPlane<0>;
  copy(from, to, axes[0], axes[1], bytes);
}

}  // namespace

void copyStrided(const std::byte* from, const Shape& fromStrides, std::byte* to, const Shape& toStrides,
                 const Shape& extent, int64_t elementBytes) {
  if (elementCount(extent) == 0) return;
  std::vector<CopyAxis> axes;
  for (size_t axis = 0; axis < extent.size(); ++axis) {
    if (extent[axis] > 1) axes.push_back({extent[axis], fromStrides[axis], toStrides[axis]});
  }
  // What is contiguous on both sides moves as one large element.
  for (; !axes.empty() && axes.back().from == elementBytes && axes.back().to == elementBytes; axes.pop_back()) {
    elementBytes *= axes.back().extent;
  }
  while (axes.size() < 2) axes.insert(axes.begin(), {1, 0, 0});
  // The plane pairs the target's fastest axis with the source's.
  std::iter_swap(std::ranges::min_element(axes.begin(), axes.end() - 1, {}, &CopyAxis::from), axes.end() - 2);
  copyAxes(from, to, axes, elementBytes);
}

}  // namespace weighbridge
#endif
