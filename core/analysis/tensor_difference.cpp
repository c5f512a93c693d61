#include "core/analysis/tensor_difference.h"

#include <atomic>
#include <cstring>

#include "core/io/stored_chunks.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

struct RememberedDifference {
  std::weak_ptr<const Tensor> other;
  Tolerance tolerance;
  Difference difference;
};

}  // namespace

Difference difference(const TensorPtr& a, const TensorPtr& b, Tolerance tolerance, Progress& progress) {
  const auto known = a->memo().find<RememberedDifference>();
  if (known && known->other.lock() == b && known->tolerance == tolerance) {
    progress.advance(a->bytes() + b->bytes());
    return known->difference;
  }
  for (const TensorPtr& tensor : {a, b}) {
    if (const std::string why = whyNoValues(*tensor); !why.empty()) throw Error("{}", why);
  }
  const auto result = reduceChunks<Difference>(StoredChunks(*a, *b), progress, [&](const StoredChunk& chunk) {
    return measureDifference({a->dtype(), chunk.a}, {b->dtype(), chunk.b}, chunk.count, tolerance);
  });
  a->memo().store(RememberedDifference{b, tolerance, result});
  return result;
}

bool haveSameBytes(const TensorPtr& a, const TensorPtr& b, Progress& progress) {
  if (a->dtype() != b->dtype() || a->shape() != b->shape()) return false;
  // Packed elements can share a byte across the end of a row.
  const auto inWholeBlocks = [](const TensorPtr& tensor) {
    return info(tensor->dtype()).blockElements > 1 ? reshaped(tensor, {tensor->count()}) : tensor;
  };
  const TensorPtr first = inWholeBlocks(a);
  const TensorPtr second = inWholeBlocks(b);
  const StoredChunks chunks(*first, *second);
  std::atomic<bool> same = true;
  parallelFor(chunks.batchCount(), [&](int64_t batch) {
    if (!same) return;
    chunks.visitBatch(batch, progress, [&](const StoredChunk& chunk) {
      if (std::memcmp(chunk.a, chunk.b, bytesOf(a->dtype(), chunk.count)) != 0) same = false;
    });
  });
  return same;
}

}  // namespace weighbridge
