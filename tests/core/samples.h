#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/kernels/decode.h"

namespace weighbridge::test {

/// Seeded elements of one kind that is hard for some kernel.
struct Sample {
  std::string title;
  DType dtype;
  std::string bytes;
  /// Of the stored elements.
  std::vector<ExactValue> values;

  const std::byte* data() const { return reinterpret_cast<const std::byte*>(bytes.data()); }
};

/// Ordinary, sparse, constant, offset, huge, tiny, non-finite, integer and complex values, in the same order for any
/// count and seed.
std::vector<Sample> hardSamples(int64_t count, unsigned seed);

/// Runs `check` once for each instruction set that the build and the processor share.
void onEveryInstructionSet(const std::function<void()>& check);

/// Whether `actual` is within `fraction` of `expected`, or both are NaN.
bool isWithin(long double actual, long double expected, long double fraction);

}  // namespace weighbridge::test
