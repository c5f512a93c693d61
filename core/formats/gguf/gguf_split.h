#pragma once

#include "core/tensor/checkpoint.h"

// A GGUF that is split over several files says so in `split.*` metadata.
namespace weighbridge {

/// How many files the whole has; 1 for anything but a split GGUF.
int64_t ggufSplitCount(const Draft& draft);

/// Marks a draft as incomplete if it lacks files or tensors of its split.
void checkGgufSplit(Draft& draft);

}  // namespace weighbridge
