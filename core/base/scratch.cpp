#include "core/base/scratch.h"

#include <vector>

namespace weighbridge {
namespace {

constexpr int64_t kLargestKeptScratch = 16 << 20;
thread_local std::vector<Scratch::Block> idleBlocks;

}  // namespace

Scratch::Scratch(int64_t bytes) {
  if (!idleBlocks.empty()) {
    block_ = std::move(idleBlocks.back());
    idleBlocks.pop_back();
  }
  if (!block_.lines || block_.size < bytes) {
    block_ = {std::make_unique_for_overwrite<Line[]>(bytes / sizeof(Line) + 1), bytes};
  }
}

Scratch::~Scratch() {
  if (block_.size <= kLargestKeptScratch) idleBlocks.push_back(std::move(block_));
}

}  // namespace weighbridge
