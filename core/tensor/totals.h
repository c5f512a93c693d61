#pragma once

#include <cstdint>
#include <string>

#include "core/tensor/tensor.h"

namespace weighbridge {

/// An alias counts as a tensor, but adds no parameters or bytes.
struct Totals {
  int64_t tensors = 0;
  int64_t aliases = 0;
  int64_t parameters = 0;
  int64_t bytes = 0;
  /// Tensors whose size nothing tells, such as those of a missing shard.
  int64_t unsized = 0;

  static Totals of(const Tensor& tensor, bool isAlias);
  Totals& operator+=(const Totals& other);

  /// "1.03 B" and "1.93 GiB"; with "≥" if some sizes are unknown, and "?" if all are.
  std::string parametersText() const;
  std::string bytesText() const;
};

}  // namespace weighbridge
