#pragma once

#include <string>
#include <vector>

#include "core/edit/lora/factor.h"

// The lazy F32 matrices that a merge is made of. Their inputs are F32 matrices too.
namespace weighbridge::lora {

/// `weight` plus the update; without a weight, the update alone.
TensorPtr withUpdate(TensorPtr weight, Update update);

/// DoRA's trained length for each channel of a matrix.
struct Magnitudes {
  std::string name;
  TensorPtr values;
  /// Otherwise each channel is an equal run of columns.
  bool perRow = true;
};

/// `direction` with each channel scaled to its magnitude, and then `strength` of the way there from `weight`.
TensorPtr withMagnitudes(TensorPtr weight, TensorPtr direction, Magnitudes magnitudes, float strength);

/// `weight` with row `indices[i]` replaced by row i of `rows`.
TensorPtr withRows(TensorPtr weight, const std::vector<int64_t>& indices, TensorPtr rows);

}  // namespace weighbridge::lora
