#pragma once

#include <cmath>
#include <optional>

#include "core/tensor/checkpoint.h"

// Lazy tensors that round to another floating dtype, and what that rounding does to the values.
namespace weighbridge {

enum class Overflow { Error, Clamp };

/// What a cast step makes. With Overflow::Error, reading a part that does not fit throws.
/// It starts from `input->unrounded()`, unless that would undo an earlier cast.
TensorPtr castTo(const TensorPtr& input, DType dtype, Overflow overflow);

/// Stores computed F32 values in `dtype`, and hands them to a later cast as they were. Reading throws on overflow.
TensorPtr roundedResult(TensorPtr precise, DType dtype);

/// What rounding does to a tensor. The errors cover the finite values.
struct RoundingLoss {
  int64_t overflows = 0;
  /// Values that were not zero, and become zero.
  int64_t flushed = 0;
  double largestError = 0;
  long double squaredError = 0;
  long double squares = 0;

  double relativeError() const {
    return squaredError == 0 ? 0 : static_cast<double>(std::sqrt(squaredError / squares));
  }
  void merge(const RoundingLoss& other);
};

/// For a tensor that `castTo` made. Advances by its bytes; the result is remembered on the tensor it rounds.
RoundingLoss roundingLoss(const Tensor& rounded, Progress& progress);

/// Throws whatever an export of these values would: an overflow, or a failed checksum.
void settleValues(const Checkpoint& checkpoint, Progress& progress);

}  // namespace weighbridge
