#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/kernels/decode.h"
#include "core/tensor/tensor.h"

// Finding, reading and spelling single elements.
namespace weighbridge {

enum class NonFinite { NaN, Infinity, Either };

/// The first such element in row-major order, or the first after `after`. Advances `progress` by the tensor's bytes.
std::optional<Shape> findNonFinite(const Tensor& tensor, NonFinite kind, const std::optional<Shape>& after,
                                   Progress& progress);

/// The first element of largest magnitude; NaN and infinity come before any number.
Shape indexOfLargest(const Tensor& tensor, Progress& progress);

std::vector<ExactValue> exactValues(const Tensor& tensor, const Box& box);

/// With the fewest digits that read back as the same element: "0.1", "9007199254740993", "1-2j", "nan", "-inf".
std::string formatElement(const ExactValue& value, DType dtype);

struct Slice {
  Box box;
  /// The box's extent without the axes that were given one index.
  Shape shape;
};

/// As NumPy reads "0:4, -1, :". Missing axes are whole; steps are refused.
Slice parseSlice(std::string_view text, const Shape& shape);
/// "1204, 3871", with or without brackets. Throws unless it names one element.
Shape parseIndex(std::string_view text, const Shape& shape);

}  // namespace weighbridge
