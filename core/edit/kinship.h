#pragma once

#include <string>

#include "core/tensor/tensor.h"

namespace weighbridge {

/// How two tensors of one shape are related, which is what tying them would save or lose.
struct Kinship {
  /// They are one tensor already.
  bool tied = false;
  /// They are different views of the same bytes in a file.
  bool shareStorage = false;
  /// "3 of 12 elements differ, by up to 0.5"; empty if the values are equal.
  std::string difference;

  /// "one tensor", "equal copies", "not equal: …", "different views of one storage: …"
  std::string describe() const;
};

Kinship kinshipOf(const TensorPtr& a, const TensorPtr& b, Progress& progress);

}  // namespace weighbridge
