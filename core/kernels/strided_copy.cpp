#include "core/kernels/strided_copy.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace weighbridge {
namespace {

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

void copyAxes(const std::byte* from, std::byte* to, std::span<const CopyAxis> axes, int64_t bytes) {
  if (axes.size() > 2) {
    for (int64_t i = 0; i < axes[0].extent; ++i) {
      copyAxes(from + i * axes[0].from, to + i * axes[0].to, axes.subspan(1), bytes);
    }
    return;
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
