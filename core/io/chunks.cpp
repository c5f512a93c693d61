#include "core/io/chunks.h"

#include <algorithm>
#include <numeric>

namespace weighbridge {
namespace {

Shape chunkShape(const Shape& shape, Shape preferred, int64_t elements, int64_t block) {
  Shape tile = preferred.empty() ? rowMajorTile(shape, elements) : std::move(preferred);
  if (!tile.empty()) tile.back() = (tile.back() + block - 1) / block * block;
  return tile;
}

}  // namespace

int64_t elementsIn(int64_t bytes, DType dtype) {
  // Blocks are measured by what they decode to, which is what has to stay in the cache.
  return bytes / (info(dtype).blockElements > 1 ? 2 : std::max(1, info(dtype).blockBytes));
}

ChunkPlan::ChunkPlan(const Tensor& tensor, int64_t chunkBytes)
    : ChunkPlan(tensor.shape(),
                chunkShape(tensor.shape(), tensor.tile(), elementsIn(chunkBytes, tensor.dtype()),
                           info(tensor.dtype()).blockElements),
                tensor.bytes()) {}

ChunkPlan::ChunkPlan(const Tensor& a, const Tensor& b)
    : ChunkPlan(a.shape(),
                chunkShape(a.shape(), a.tile().empty() ? b.tile() : a.tile(),
                           std::min(elementsIn(kChunkBytes, a.dtype()), elementsIn(kChunkBytes, b.dtype())),
                           std::lcm(info(a.dtype()).blockElements, info(b.dtype()).blockElements)),
                a.bytes() + b.bytes()) {}

ChunkPlan::ChunkPlan(Shape shape, Shape tile, int64_t bytes)
    : shape_(std::move(shape)), tile_(std::move(tile)), grid_(shape_.size()), bytes_(bytes) {
  for (size_t axis = 0; axis < shape_.size(); ++axis) {
    tile_[axis] = std::max<int64_t>(tile_[axis], 1);
    grid_[axis] = (shape_[axis] + tile_[axis] - 1) / tile_[axis];
  }
  chunkCount_ = elementCount(grid_);
  chunksPerBatch_ =
      std::max<int64_t>(1, kBatchBytes / std::max<int64_t>(1, bytes_ / std::max<int64_t>(1, chunkCount_)));
}

void ChunkPlan::visitBatch(int64_t batch, Progress& progress, const std::function<void(const Box&)>& visit) const {
  const int64_t first = batch * chunksPerBatch_;
  const int64_t end = std::min(chunkCount_, first + chunksPerBatch_);
  Box box = Box::whole(shape_);
  for (int64_t chunk = first; chunk < end; ++chunk) {
    progress.throwIfStopped();
    int64_t rest = chunk;
    for (size_t axis = shape_.size(); axis-- > 0; rest /= grid_[axis]) {
      box.start[axis] = rest % grid_[axis] * tile_[axis];
      box.extent[axis] = std::min(tile_[axis], shape_[axis] - box.start[axis]);
    }
    visit(box);
  }
  const auto bytesBefore = [this](int64_t chunk) {
    return static_cast<int64_t>(static_cast<long double>(chunk) / chunkCount_ * bytes_);
  };
  progress.advance(bytesBefore(end) - bytesBefore(first));
}

void forEachChunk(const ChunkPlan& plan, Progress& progress, const std::function<void(const Box&)>& visit) {
  parallelFor(plan.batchCount(), [&](int64_t batch) { plan.visitBatch(batch, progress, visit); });
}

}  // namespace weighbridge
