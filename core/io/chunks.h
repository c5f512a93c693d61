#pragma once

#include <functional>
#include <vector>

#include "core/io/parallel.h"
#include "core/tensor/tensor.h"

namespace weighbridge {

/// Reads of this size stay in the cache between the system call and the kernel; 256 KiB is three times slower.
inline constexpr int64_t kChunkBytes = 64 << 10;

inline constexpr int64_t kBatchBytes = 4 << 20;

/// How many elements make a chunk of that size.
int64_t elementsIn(int64_t bytes, DType dtype);

/// Cuts a tensor into chunks, which are read one at a time, and groups them into batches, which one thread takes.
/// The cut depends on the tensor alone, so sums come out the same on any number of cores.
class ChunkPlan {
 public:
  /// In the tensor's own tiles, or else row-major. The last axis must be whole blocks.
  explicit ChunkPlan(const Tensor& tensor, int64_t chunkBytes = kChunkBytes);
  /// Chunks that suit two tensors of one shape. Progress counts the bytes of both.
  ChunkPlan(const Tensor& a, const Tensor& b);
  /// In the given tiles, for a job with needs of its own. `bytes` is what the whole of it adds to progress.
  ChunkPlan(Shape shape, Shape tile, int64_t bytes);

  int64_t batchCount() const { return (chunkCount_ + chunksPerBatch_ - 1) / chunksPerBatch_; }
  /// Visits the batch's chunks in order, and then advances `progress`.
  void visitBatch(int64_t batch, Progress& progress, const std::function<void(const Box&)>& visit) const;

 private:
  Shape shape_;
  Shape tile_;
  Shape grid_;
  int64_t bytes_;
  int64_t chunkCount_;
  int64_t chunksPerBatch_;
};

/// Visits every chunk, from several threads at once.
void forEachChunk(const ChunkPlan& plan, Progress& progress, const std::function<void(const Box&)>& visit);

/// Merges `measure(chunk)` over all chunks of a ChunkPlan or of StoredChunks in order, through Result::merge.
/// Keep Result small: each batch holds one.
template <class Result, class Plan, class Measure>
Result reduceChunks(const Plan& plan, Progress& progress, const Measure& measure) {
  std::vector<Result> partials(plan.batchCount());
  parallelFor(plan.batchCount(), [&](int64_t batch) {
    Result partial;
    plan.visitBatch(batch, progress, [&](const auto& chunk) { partial.merge(measure(chunk)); });
    partials[batch] = std::move(partial);
  });
  Result total;
  for (const Result& partial : partials) total.merge(partial);
  return total;
}

}  // namespace weighbridge
