#pragma once

#include <optional>

#include "core/io/chunks.h"

namespace weighbridge {

/// The same elements of one tensor or two, as stored. The bytes have any alignment.
struct StoredChunk {
  const std::byte* a;
  const std::byte* b;
  int64_t count;
};

/// Every element, for loops that do not care where in the tensor it lies. Used like a ChunkPlan, but it does the
/// reading too, and takes what lies in a file as it is straight from there. The tensors must outlive it.
class StoredChunks {
 public:
  explicit StoredChunks(const Tensor& tensor);
  /// `a` and `b` have one shape.
  StoredChunks(const Tensor& a, const Tensor& b);

  int64_t batchCount() const;
  /// What `visit` makes of the bytes counts only if this returns; see Mapping.
  void visitBatch(int64_t batch, Progress& progress, const std::function<void(const StoredChunk&)>& visit) const;

 private:
  int64_t batchElements() const;
  void visitInFiles(int64_t batch, Progress& progress, const std::function<void(const StoredChunk&)>& visit) const;

  const Tensor& a_;
  const Tensor* b_ = nullptr;
  /// Set unless all lies in files as it is.
  std::optional<ChunkPlan> boxes_;
  int64_t chunkElements_ = 0;
};

}  // namespace weighbridge
