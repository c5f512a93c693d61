#pragma once

#include "core/tensor/tensor.h"

// Lazy tensors that comparing needs.
namespace weighbridge {

/// How the rows of an attention head are ordered for rotary embeddings: transformers has the first of each pair in the
/// first half, while GGUF and the original Llama keep the two side by side.
enum class RopeOrder { Halves, Interleaved };

/// Reorders the rows within each head from the other order into `order`. The head size is even and divides the rows.
TensorPtr ropePermuted(TensorPtr input, int64_t headSize, RopeOrder order);

/// B − A for two tensors of one shape. Positions that hold NaN, or the same infinity, on both sides give zero.
/// Complex tensors give the distance.
TensorPtr deltaOf(TensorPtr a, TensorPtr b);

}  // namespace weighbridge
