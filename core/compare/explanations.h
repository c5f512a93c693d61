#pragma once

#include <optional>
#include <string>

#include "core/kernels/difference.h"
#include "core/tensor/tensor.h"

namespace weighbridge {

/// How B was made from A, verified on every element.
struct Explanation {
  /// cast, transposed, scaled, rows_added or rope_permuted.
  std::string kind;
  std::string text;
};

/// For two tensors of one shape that differ. Most candidates are ruled out by `measured` without reading anything,
/// and nearly all others by the first few elements.
std::optional<Explanation> explainChange(const TensorPtr& a, const TensorPtr& b, const Difference& measured,
                                         Progress& progress);

/// Whether B is A with its axes reversed.
bool isTransposed(const TensorPtr& a, const TensorPtr& b, Progress& progress);

}  // namespace weighbridge
