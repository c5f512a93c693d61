#pragma once

#include <string>
#include <string_view>

#include "core/tensor/checkpoint.h"

// What llama.cpp's converter does to a transformers model: new names, and for some families new values.
namespace weighbridge {

/// The name that the converter gives a tensor; empty if it is not known.
std::string ggufNameOf(std::string_view name, std::string_view architecture);

struct UndoneConversion {
  /// The GGUF's tensor, in its source's layout as far as that can be restored.
  TensorPtr tensor;
  bool wasRopePermuted = false;
  bool wasTransposed = false;
  /// A change that was not undone, and so must not pass for quantization error.
  std::string remaining;
};

UndoneConversion undoGgufConversion(const Checkpoint& gguf, const Entry& entry, std::string_view architecture,
                                    const Shape& sourceShape);

}  // namespace weighbridge
