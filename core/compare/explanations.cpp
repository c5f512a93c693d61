#include "core/compare/explanations.h"

#include <atomic>
#include <mutex>
#include <numeric>

#include "core/base/scratch.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/compare/derived_tensors.h"
#include "core/io/chunks.h"
#include "core/io/values.h"
#include "core/io/views.h"
#include "core/kernels/encode.h"

namespace weighbridge {
namespace {

using ChunkTest = std::function<bool(const Box&)>;

/// Tries a small corner first, and stops reading at the first chunk that fails.
bool holdsEverywhere(const Tensor& a, const Tensor& b, Progress& progress, const ChunkTest& holds) {
  const int64_t block = std::lcm(info(a.dtype()).blockElements, info(b.dtype()).blockElements);
  Box corner{Shape(a.rank()), rowMajorTile(a.shape(), 16 * block)};
  if (a.rank() > 1) corner.extent.front() = std::min<int64_t>(4, a.shape().front());
  if (!holds(corner)) return false;
  progress.expect(a.bytes() + b.bytes());
  std::atomic<bool> held = true;
  forEachChunk(ChunkPlan(a, b), progress, [&](const Box& box) {
    if (held && !holds(box)) held = false;
  });
  return held;
}

bool haveEqualValues(const Tensor& a, const Tensor& b, Progress& progress) {
  return holdsEverywhere(a, b, progress, [&](const Box& box) {
    const Scratch storedA(bytesOf(a.dtype(), box.count()));
    const Scratch storedB(bytesOf(b.dtype(), box.count()));
    a.read(box, storedA.data());
    b.read(box, storedB.data());
    return measureDifference({a.dtype(), storedA.data()}, {b.dtype(), storedB.data()}, box.count(), {}).changed == 0;
  });
}

bool alike(double x, double y) {
  return x == y || (std::isnan(x) && std::isnan(y));
}

template <class Number>
bool isRoundedIn(const Tensor& a, const Tensor& b, const Box& box) {
  const int64_t count = box.count();
  const Scratch numbers(3 * count * sizeof(Number));
  const Scratch encoded(bytesOf(b.dtype(), count));
  auto* before = numbers.data<Number>();
  Number* rounded = before + count;
  Number* after = rounded + count;
  readValues(a, box, before);
  const int64_t overflows = encode(b.dtype(), before, count, encoded.data());
  decode(b.dtype(), encoded.data(), count, rounded);
  readValues(b, box, after);
  for (int64_t i = 0; i < count; ++i) {
    if (alike(rounded[i], after[i])) continue;
    // Most libraries overflow to infinity where our encoder clamps.
    const bool overflowed =
        overflows > 0 && std::abs(before[i]) > largestValue(b.dtype()) && before[i] * after[i] == INFINITY;
    if (!overflowed) return false;
  }
  return true;
}

bool isCast(const Tensor& a, const Tensor& b, Progress& progress) {
  if (a.dtype() == b.dtype() || !isEncodable(b.dtype())) return false;
  const auto isRounded = fitsFloat32(a.dtype()) && fitsFloat32(b.dtype()) ? isRoundedIn<float> : isRoundedIn<double>;
  return holdsEverywhere(a, b, progress, [&](const Box& box) { return isRounded(a, b, box); });
}

/// How far rounding to a dtype can move a value: a share of it, or among the smallest values a fixed amount.
struct RoundingReach {
  double relative;
  double absolute;
};

std::optional<RoundingReach> reachOf(DType dtype) {
  switch (dtype) {
    case DType::F64:
      return RoundingReach{0x1p-52, 0x1p-1074};
    case DType::F32:
      return RoundingReach{0x1p-23, 0x1p-149};
    case DType::F16:
      return RoundingReach{0x1.002p-11, 0x1.002p-25};
    case DType::BF16:
      return RoundingReach{0x1.002p-8, 0x1p-133};
    default:
      return std::nullopt;
  }
}

/// Each element allows the factors that would round to it. These are the factors that all of them allow.
struct FactorRange {
  double low = -INFINITY;
  double high = INFINITY;
  int64_t witnesses = 0;

  bool isPossible() const { return low <= high; }
  void merge(const FactorRange& other) {
    low = std::max(low, other.low);
    high = std::min(high, other.high);
    witnesses = std::max(witnesses, other.witnesses);
  }
};

FactorRange factorsIn(const Tensor& a, const Tensor& b, const Box& box, RoundingReach reach) {
  const Scratch numbers(2 * box.count() * sizeof(double));
  auto* before = numbers.data<double>();
  double* after = before + box.count();
  readValues(a, box, before);
  readValues(b, box, after);
  FactorRange range;
  for (int64_t i = 0, count = box.count(); i < count && range.isPossible(); ++i) {
    if (before[i] == 0 || !std::isfinite(before[i]) || !std::isfinite(after[i])) {
      if (!alike(before[i], after[i])) return {1, 0};
      continue;
    }
    const double slack = (std::abs(after[i]) * reach.relative + reach.absolute) / std::abs(before[i]);
    const double factor = after[i] / before[i];
    range.merge({factor - slack, factor + slack, range.witnesses + 1});
  }
  return range;
}

std::optional<Explanation> explainScaling(const Tensor& a, const Tensor& b, Progress& progress) {
  const auto reachA = reachOf(a.dtype());
  const auto reachB = reachOf(b.dtype());
  if (!reachA || !reachB) return std::nullopt;
  // The product may have been formed in either dtype.
  const RoundingReach reach{std::max(reachA->relative, reachB->relative), std::max(reachA->absolute, reachB->absolute)};
  FactorRange factors;
  std::mutex mutex;
  const bool held = holdsEverywhere(a, b, progress, [&](const Box& box) {
    const FactorRange allowed = factorsIn(a, b, box, reach);
    const std::scoped_lock lock(mutex);
    factors.merge(allowed);
    return factors.isPossible();
  });
  const auto allows = [&](double factor) { return factors.low <= factor && factor <= factors.high; };
  // Any one number is a multiple of any other.
  if (!held || factors.witnesses < 2 || allows(1) || allows(0)) return std::nullopt;
  const double middle = std::midpoint(factors.low, factors.high);
  int digits = 1;
  const auto roundedTo = [middle](int places) {
    const double unit = std::pow(10.0, std::floor(std::log10(std::abs(middle))) - places + 1);
    return std::round(middle / unit) * unit;
  };
  while (digits < 8 && !allows(roundedTo(digits))) ++digits;
  return Explanation{"scaled", tr("scaled by {}", formatValue(middle, digits))};
}

std::optional<Explanation> explainHeadOrder(const TensorPtr& a, const Tensor& b, Progress& progress) {
  constexpr int64_t kLargestHead = 1024;
  const int64_t rows = a->rank() == 1 || a->rank() == 2 ? a->shape().front() : 0;
  for (int64_t headSize = 4; headSize <= std::min(rows, kLargestHead); headSize += 2) {
    if (rows % headSize != 0) continue;
    for (const RopeOrder order : {RopeOrder::Interleaved, RopeOrder::Halves}) {
      if (haveEqualValues(*ropePermuted(a, headSize, order), b, progress)) {
        return Explanation{"rope_permuted", tr("rows reordered in heads of {}", headSize)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

bool isTransposed(const TensorPtr& a, const TensorPtr& b, Progress& progress) {
  if (a->rank() < 2 || a->count() == 0 ||
      !std::ranges::equal(a->shape(), Shape(b->shape().rbegin(), b->shape().rend()))) {
    return false;
  }
  std::vector<int> axes(a->rank());
  std::iota(axes.rbegin(), axes.rend(), 0);
  return haveEqualValues(*permuted(info(a->dtype()).blockElements > 1 ? asFloat32(a) : a, axes), *b, progress);
}

std::optional<Explanation> explainChange(const TensorPtr& a, const TensorPtr& b, const Difference& measured,
                                         Progress& progress) {
  const bool isComplex = info(a->dtype()).kind == DTypeKind::Complex || info(b->dtype()).kind == DTypeKind::Complex;
  if (!isComplex && isCast(*a, *b, progress)) return Explanation{"cast", tr("cast from {}", nameOf(a->dtype()))};
  // Moving elements keeps the norm, unless some are left out for not being finite; scaling keeps the direction.
  if (measured.isFiniteOnOneSide() || std::abs(measured.squaresA - measured.squaresB) <= 1e-5L * measured.squaresA) {
    if (isTransposed(a, b, progress)) return Explanation{"transposed", tr("transposed")};
    const bool movedFar = measured.relativeL2() > 1e-3 || measured.isFiniteOnOneSide();
    if (auto explanation = movedFar ? explainHeadOrder(a, *b, progress) : std::nullopt) return explanation;
  }
  return std::abs(measured.cosine()) > 0.999 ? explainScaling(*a, *b, progress) : std::nullopt;
}

}  // namespace weighbridge
