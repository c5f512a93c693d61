#pragma once

#include <cstddef>
#include <cstdint>

#include "core/tensor/dtype.h"

namespace weighbridge {

/// Decodes whole GGUF blocks of a type that has values, to the same bits as ggml does.
void decodeBlocks(DType dtype, const std::byte* data, int64_t count, float* out);

}  // namespace weighbridge
