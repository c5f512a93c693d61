#pragma once

#include <array>

#include "core/tensor/tensor.h"

namespace weighbridge::ui {

/// A tiny histogram, kept in its tensor's memo: heights from 0 to 1, over all but the outermost values.
struct Sparkline {
  std::array<float, 27> heights{};
};

/// Reads the tensor. The line of one that cannot be read is flat.
Sparkline sparklineOf(const Tensor& tensor, Progress& progress);

}  // namespace weighbridge::ui
