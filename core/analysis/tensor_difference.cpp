#include "core/analysis/tensor_difference.h"

#include <atomic>
#include <cstring>

#include "core/base/scratch.h"
#include "core/io/chunks.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

struct RememberedDifference {
  std::weak_ptr<const Tensor> other;
  Tolerance tolerance;
  Difference difference;
};

/// The same box of two tensors, as stored.
struct ChunkPair {
  ChunkPair(const Tensor& tensorA, const Tensor& tensorB, const Box& box)
      : a(bytesOf(tensorA.dtype(), box.count())), b(bytesOf(tensorB.dtype(), box.count())) {
    tensorA.read(box, a.data());
    tensorB.read(box, b.data());
  }

  Scratch a;
  Scratch b;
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
  const auto result = reduceChunks<Difference>(ChunkPlan(*a, *b), progress, [&](const Box& box) {
    const ChunkPair chunks(*a, *b, box);
    return measureDifference({a->dtype(), chunks.a.data()}, {b->dtype(), chunks.b.data()}, box.count(), tolerance);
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
  std::atomic<bool> same = true;
  forEachChunk(ChunkPlan(*first, *second), progress, [&](const Box& box) {
    if (!same) return;
    const ChunkPair chunks(*first, *second, box);
    if (std::memcmp(chunks.a.data(), chunks.b.data(), bytesOf(a->dtype(), box.count())) != 0) same = false;
  });
  return same;
}

}  // namespace weighbridge
