#include "core/analysis/elements.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <mutex>
#include <sstream>

#include "core/base/scratch.h"
#include "core/base/text.h"
#include "core/io/chunks.h"
#include "core/io/values.h"

namespace weighbridge {
namespace {

Shape indexInBox(const Box& box, int64_t position) {
  Shape index = unravel(position, box.extent);
  std::ranges::transform(index, box.start, index.begin(), std::plus());
  return index;
}

template <class Number>
std::optional<Shape> findInBox(const Tensor& tensor, const Box& box, NonFinite kind,
                               const std::optional<Shape>& after) {
  const int64_t count = box.count();
  const Scratch buffer(count * sizeof(Number));
  const Number* values = buffer.data<Number>();
  readValues(tensor, box, buffer.data<Number>());
  for (int64_t i = 0; i < count; ++i) {
    if (std::isfinite(values[i]) || kind == (std::isnan(values[i]) ? NonFinite::Infinity : NonFinite::NaN)) continue;
    if (Shape index = indexInBox(box, i); !after || index > *after) return index;
  }
  return std::nullopt;
}

struct LargestElement {
  double magnitude = -1;
  Shape index;

  void merge(const LargestElement& other) {
    if (other.magnitude > magnitude || (other.magnitude == magnitude && other.index < index)) *this = other;
  }
};

std::string formatReal(long double value, bool isDouble) {
  if (std::isnan(value)) return "nan";
  return isDouble ? fmt::to_string(static_cast<double>(value)) : fmt::to_string(static_cast<float>(value));
}

/// Counts from the end if it is negative.
int64_t parsePosition(std::string_view text, int64_t size) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw Error("{} is no index. Give each axis a number or START:END, without a step.", inQuotes(text));
  }
  return value < 0 ? value + size : value;
}

}  // namespace

std::optional<Shape> findNonFinite(const Tensor& tensor, NonFinite kind, const std::optional<Shape>& after,
                                   Progress& progress) {
  std::mutex mutex;
  std::optional<Shape> first;
  const auto find = fitsFloat32(tensor.dtype()) ? findInBox<float> : findInBox<double>;
  forEachChunk(ChunkPlan(tensor), progress, [&](const Box& box) {
    if (after && indexInBox(box, box.count() - 1) <= *after) return;
    if (const std::scoped_lock lock(mutex); first && box.start > *first) return;
    std::optional<Shape> found = find(tensor, box, kind, after);
    const std::scoped_lock lock(mutex);
    if (found && (!first || *found < *first)) first = std::move(found);
  });
  return first;
}

Shape indexOfLargest(const Tensor& tensor, Progress& progress) {
  const auto largestIn = [&](const Box& box) {
    const Scratch buffer(box.count() * sizeof(double));
    const std::span values(buffer.data<double>(), box.count());
    readValues(tensor, box, values.data());
    const auto magnitudeOf = [](double value) { return std::isnan(value) ? INFINITY : std::abs(value); };
    const auto largest = std::ranges::max_element(values, {}, magnitudeOf);
    return LargestElement{magnitudeOf(*largest), indexInBox(box, largest - values.begin())};
  };
  return reduceChunks<LargestElement>(ChunkPlan(tensor), progress, largestIn).index;
}

std::vector<ExactValue> exactValues(const Tensor& tensor, const Box& box) {
  std::vector<ExactValue> values(box.count());
  readValues(tensor, box, values.data());
  return values;
}

std::string formatElement(const ExactValue& value, DType dtype) {
  const long double real = value.real();
  if (info(dtype).kind == DTypeKind::Integer) {
    return real < 0 ? std::to_string(static_cast<int64_t>(real)) : std::to_string(static_cast<uint64_t>(real));
  }
  const bool isDouble = dtype == DType::F64 || dtype == DType::C128;
  if (info(dtype).kind != DTypeKind::Complex) return formatReal(real, isDouble);
  const std::string imaginary = formatReal(value.imag(), isDouble);
  return fmt::format("{}{}{}j", formatReal(real, isDouble), imaginary.starts_with('-') ? "" : "+", imaginary);
}

Slice parseSlice(std::string_view text, const Shape& shape) {
  std::string bare(text);
  std::erase_if(bare, [](char c) { return std::string_view(" []()").find(c) != std::string_view::npos; });
  std::istringstream parts(bare);
  Slice slice{Box::whole(shape)};
  size_t axis = 0;
  for (std::string part; std::getline(parts, part, ','); ++axis) {
    if (axis == shape.size()) {
      throw Error("{} has more axes than the shape {}.", inQuotes(text), formatIndex(shape));
    }
    const int64_t size = shape[axis];
    int64_t& start = slice.box.start[axis];
    const size_t colon = part.find(':');
    if (colon == std::string::npos) {
      start = parsePosition(part, size);
      if (start < 0 || start >= size) throw Error("{} is outside axis {}, whose size is {}.", part, axis, size);
      slice.box.extent[axis] = 1;
      continue;
    }
    const auto bound = [&](const std::string& given, int64_t otherwise) {
      return given.empty() ? otherwise : std::clamp<int64_t>(parsePosition(given, size), 0, size);
    };
    start = bound(part.substr(0, colon), 0);
    slice.box.extent[axis] = std::max<int64_t>(0, bound(part.substr(colon + 1), size) - start);
    slice.shape.push_back(slice.box.extent[axis]);
  }
  slice.shape.insert(slice.shape.end(), shape.begin() + axis, shape.end());
  return slice;
}

Shape parseIndex(std::string_view text, const Shape& shape) {
  Slice slice = parseSlice(text, shape);
  if (!slice.shape.empty()) throw Error("Give {}, one for each axis.", counted(std::ssize(shape), "number"));
  return std::move(slice.box.start);
}

}  // namespace weighbridge
