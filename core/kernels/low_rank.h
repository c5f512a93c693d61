#pragma once

#include <cstdint>

namespace weighbridge {

/// A factor of `rank` × n is packed in strips of this many columns: [strip][rank][kStripWidth], padded with zeros.
inline constexpr int64_t kStripWidth = 32;

/// `count` columns of a packed factor, from `first` on.
struct PackedColumns {
  const float* strips;
  int64_t first;
  int64_t count;
};

/// out[i · stride + j] += scale · Σₖ left[k, i] · right[k, j], in float32.
/// Each sum runs in the order of k, so an element has the same bits whichever part of the product is asked for.
void addLowRankProduct(PackedColumns left, PackedColumns right, int64_t rank, float scale, float* out, int64_t stride);

/// out = values + scale · others.
void addScaled(const float* values, const float* others, float scale, int64_t count, float* out);

/// What an update does to a weight, and what is left of it after rounding.
struct UpdateTally {
  double weightSquares = 0;
  double updateSquares = 0;
  /// Elements whose update is not zero.
  int64_t updated = 0;
  /// Those of them that round to the value they would have had anyway.
  int64_t lost = 0;

  void merge(const UpdateTally& other);
};

struct UpdateSpans {
  const float* weight;
  const float* update;
  const float* roundedBefore;
  const float* roundedAfter;
};

/// `count` is a multiple of kVectorStep, and at most kKernelSpan.
UpdateTally tallyUpdate(const UpdateSpans& spans, int64_t count);

}  // namespace weighbridge
