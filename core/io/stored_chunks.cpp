#include "core/io/stored_chunks.h"

#include "core/base/scratch.h"
#include "core/io/file_run.h"
#include "core/io/views.h"

namespace weighbridge {

StoredChunks::StoredChunks(const Tensor& tensor)
    : a_(inStoredOrder(tensor)), chunkElements_(elementsIn(kChunkBytes, a_.dtype())) {
  if (!a_.fileRange()) boxes_.emplace(a_);
}

StoredChunks::StoredChunks(const Tensor& a, const Tensor& b)
    : a_(a), b_(&b), chunkElements_(std::min(elementsIn(kChunkBytes, a.dtype()), elementsIn(kChunkBytes, b.dtype()))) {
  if (!a.fileRange() || !b.fileRange()) boxes_.emplace(a, b);
}

int64_t StoredChunks::batchElements() const {
  const int64_t chunkBytes =
      std::max(bytesOf(a_.dtype(), chunkElements_), b_ ? bytesOf(b_->dtype(), chunkElements_) : 0);
  return kBatchBytes / chunkBytes * chunkElements_;
}

int64_t StoredChunks::batchCount() const {
  return boxes_ ? boxes_->batchCount() : (a_.count() + batchElements() - 1) / batchElements();
}

void StoredChunks::visitBatch(int64_t batch, Progress& progress,
                              const std::function<void(const StoredChunk&)>& visit) const {
  if (!boxes_) return visitInFiles(batch, progress, visit);
  boxes_->visitBatch(batch, progress, [&](const Box& box) {
    const Scratch a(bytesOf(a_.dtype(), box.count()));
    const Scratch b(b_ ? bytesOf(b_->dtype(), box.count()) : 0);
    a_.read(box, a.data());
    if (b_) b_->read(box, b.data());
    visit({a.data(), b.data(), box.count()});
  });
}

void StoredChunks::visitInFiles(int64_t batch, Progress& progress,
                                const std::function<void(const StoredChunk&)>& visit) const {
  const int64_t first = batch * batchElements();
  const int64_t count = std::min(batchElements(), a_.count() - first);
  const FileRun a(a_, first, count, chunkElements_);
  std::optional<FileRun> b;
  if (b_) b.emplace(*b_, first, count, chunkElements_);
  for (int64_t done = 0; done < count; done += chunkElements_) {
    progress.throwIfStopped();
    const int64_t length = std::min(chunkElements_, count - done);
    visit({a.read(done, length), b ? b->read(done, length) : nullptr, length});
  }
  a.confirm();
  if (b) b->confirm();
  progress.advance(bytesOf(a_.dtype(), count) + (b_ ? bytesOf(b_->dtype(), count) : 0));
}

}  // namespace weighbridge
