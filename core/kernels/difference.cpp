#include "core/kernels/difference.h"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "core/kernels/decode.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/difference.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/sums_inl.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

/// One pass in float32. Returns false for the values on which that would not be accurate.
template <DType Type, bool Tolerant>
bool differenceInFloat(const std::byte* dataA, const std::byte* dataB, int64_t count, Tolerance tolerance,
                       Difference& difference) {
  const Floats floats;
  const int64_t lanes = hn::Lanes(floats);
  const auto absolute = hn::Set(floats, static_cast<float>(tolerance.absolute));
  const auto relative = hn::Set(floats, static_cast<float>(tolerance.relative));
  auto largest = hn::Zero(floats);
  std::array<WideSum, 4> wide;
  int64_t changed = 0;
  int64_t perhapsChanged = 0;
  for (int64_t i = 0; i < count;) {
    auto aa = hn::Zero(floats);
    auto bb = hn::Zero(floats);
    auto ab = hn::Zero(floats);
    auto dd = hn::Zero(floats);
    const auto add = [&](hn::Vec<Floats> a, hn::Vec<Floats> b) HWY_ATTR {
      const auto d = hn::Abs(hn::Sub(b, a));
      aa = hn::MulAdd(a, a, aa);
      bb = hn::MulAdd(b, b, bb);
      ab = hn::MulAdd(a, b, ab);
      dd = hn::MulAdd(d, d, dd);
      // As integers, magnitudes keep their order and leave the floating-point units to the sums.
      const auto bits = hn::BitCast(Words(), d);
      largest = hn::BitCast(floats, hn::Max(hn::BitCast(Words(), largest), bits));
      if constexpr (Tolerant) {
        // Counting on both sides of the limit shows whether its rounding could have mattered.
        const auto limit = hn::MulAdd(hn::Abs(b), relative, absolute);
        changed += hn::CountTrue(floats, hn::Gt(d, hn::Mul(limit, hn::Set(floats, 1.000001F))));
        perhapsChanged += hn::CountTrue(floats, hn::Gt(d, hn::Mul(limit, hn::Set(floats, 0.999999F))));
      } else {
        changed += lanes - hn::CountTrue(Words(), hn::Eq(bits, hn::Zero(Words())));
      }
    };
    for (const int64_t end = std::min(count, i + 64 * lanes); i < end; i += 2 * lanes) {
      hn::Vec<Floats> firstA;
      hn::Vec<Floats> secondA;
      hn::Vec<Floats> firstB;
      hn::Vec<Floats> secondB;
      loadPair<Type>(dataA, i, firstA, secondA);
      loadPair<Type>(dataB, i, firstB, secondB);
      add(firstA, firstB);
      add(secondA, secondB);
    }
    wide[0].add(aa);
    wide[1].add(bb);
    wide[2].add(ab);
    wide[3].add(dd);
  }
  const std::array sums{wide[0].total(), wide[1].total(), wide[2].total(), wide[3].total()};
  const float maxAbs = hn::GetLane(hn::MaxOfLanes(floats, largest));
  difference = {count, changed, 0, maxAbs, sums[0], sums[1], sums[2], sums[3]};
  const auto inRange = [](double squares) { return squares > 1e-25 && squares < 1e37; };
  return inRange(sums[0]) && inRange(sums[1]) && (maxAbs == 0 || inRange(sums[3])) &&
         (!Tolerant || changed == perhapsChanged);
}

template <DType Type>
struct DifferenceOfType {
  static bool run(const std::byte* a, const std::byte* b, int64_t count, Tolerance tolerance, Difference& result) {
    return tolerance == Tolerance() ? differenceInFloat<Type, false>(a, b, count, tolerance, result)
                                    : differenceInFloat<Type, true>(a, b, count, tolerance, result);
  }
};

bool quickDifference(Elements a, Elements b, int64_t count, Tolerance tolerance, Difference& result) {
  if (!fitsFloat32(a.dtype) || !fitsFloat32(b.dtype) || count % kVectorStep != 0) return false;
  const auto run = kernelFor<DifferenceOfType>(a.dtype);
  if (run && a.dtype == b.dtype) return run(a.data, b.data, count, tolerance, result);
  alignas(64) std::array<float, kKernelSpan> valuesA;
  alignas(64) std::array<float, kKernelSpan> valuesB;
  const auto widened = [count](Elements elements, float* values) {
    if (elements.dtype == DType::F32) return elements.data;
    decode(elements.dtype, elements.data, count, values);
    return reinterpret_cast<const std::byte*>(values);
  };
  return DifferenceOfType<DType::F32>::run(widened(a, valuesA.data()), widened(b, valuesB.data()), count, tolerance,
                                           result);
}

/// Returns false where squares leave the range of a double, or integers are too large for one.
template <bool AllFinite>
bool differenceInDouble(const double* valuesA, const double* valuesB, int64_t count, Tolerance tolerance,
                        double exactUpTo, Difference& difference) {
  const Doubles doubles;
  const auto infinity = hn::Set(doubles, std::numeric_limits<double>::infinity());
  auto largestA = hn::Zero(doubles);
  auto largestB = largestA;
  auto largest = largestA;
  auto aa = largestA;
  auto bb = largestA;
  auto ab = largestA;
  auto dd = largestA;
  const auto absolute = hn::Set(doubles, tolerance.absolute);
  const auto relative = hn::Set(doubles, tolerance.relative);
  int64_t changed = 0;
  int64_t turnedNonFinite = 0;
  int64_t turnedFinite = 0;
  for (int64_t i = 0; i < count; i += hn::Lanes(doubles)) {
    auto a = hn::LoadU(doubles, valuesA + i);
    auto b = hn::LoadU(doubles, valuesB + i);
    if constexpr (!AllFinite) {
      const auto finiteA = hn::Lt(hn::Abs(a), infinity);
      const auto finiteB = hn::Lt(hn::Abs(b), infinity);
      const auto finite = hn::And(finiteA, finiteB);
      const auto alike = hn::Or(hn::Eq(a, b), hn::And(hn::IsNaN(a), hn::IsNaN(b)));
      changed += hn::CountTrue(doubles, hn::Not(hn::Or(finite, alike)));
      turnedNonFinite += hn::CountTrue(doubles, hn::AndNot(finite, finiteA));
      turnedFinite += hn::CountTrue(doubles, hn::AndNot(finite, finiteB));
      a = hn::IfThenElseZero(finite, a);
      b = hn::IfThenElseZero(finite, b);
    }
    const auto d = hn::Abs(hn::Sub(b, a));
    changed += hn::CountTrue(doubles, hn::Gt(d, hn::MulAdd(hn::Abs(b), relative, absolute)));
    aa = hn::MulAdd(a, a, aa);
    bb = hn::MulAdd(b, b, bb);
    ab = hn::MulAdd(a, b, ab);
    dd = hn::MulAdd(d, d, dd);
    largestA = hn::Max(largestA, hn::Abs(a));
    largestB = hn::Max(largestB, hn::Abs(b));
    largest = hn::Max(largest, d);
  }
  difference = {count, changed, turnedNonFinite, hn::GetLane(hn::MaxOfLanes(doubles, largest))};
  difference.turnedFinite = turnedFinite;
  difference.squaresA = laneSum(doubles, aa);
  difference.squaresB = laneSum(doubles, bb);
  difference.product = laneSum(doubles, ab);
  difference.squaredDistance = laneSum(doubles, dd);
  const auto inRange = [exactUpTo](long double value) { return value == 0 || (value > 1e-140 && value < exactUpTo); };
  return inRange(hn::GetLane(hn::MaxOfLanes(doubles, largestA))) &&
         inRange(hn::GetLane(hn::MaxOfLanes(doubles, largestB))) && inRange(difference.maxAbs);
}

bool carefulDifference(Elements a, Elements b, int64_t count, Tolerance tolerance, Difference& result) {
  const auto countOfKind = [&](DTypeKind kind) {
    return int{info(a.dtype).kind == kind} + int{info(b.dtype).kind == kind};
  };
  if (countOfKind(DTypeKind::Complex) > 0) return false;
  const int integers = countOfKind(DTypeKind::Integer);
  const auto run = integers == 2 ? differenceInDouble<true> : differenceInDouble<false>;
  // Both sides of a piece fit the first-level cache.
  constexpr int64_t kPiece = 1024;
  alignas(64) std::array<double, kPiece> valuesA;
  alignas(64) std::array<double, kPiece> valuesB;
  result = {};
  for (int64_t first = 0; first < count; first += kPiece) {
    const int64_t length = std::min(kPiece, count - first);
    const int64_t padded = roundUpToVectorStep(length);
    for (const auto& [elements, values] : {std::pair(a, valuesA.data()), std::pair(b, valuesB.data())}) {
      decode(elements.dtype, elements.data + bytesOf(elements.dtype, first), length, values);
      std::fill(values + length, values + padded, 0.0);
    }
    Difference piece;
    if (!run(valuesA.data(), valuesB.data(), padded, tolerance, integers > 0 ? 0x1p53 : 1e140, piece)) return false;
    result.merge(piece);
  }
  result.count = count;
  return true;
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weighbridge {
namespace {

HWY_EXPORT(quickDifference);
HWY_EXPORT(carefulDifference);

Difference exactDifference(Elements a, Elements b, int64_t count, Tolerance tolerance) {
  std::vector<ExactValue> valuesA(count);
  std::vector<ExactValue> valuesB(count);
  decode(a.dtype, a.data, count, valuesA.data());
  decode(b.dtype, b.data, count, valuesB.data());
  const auto isFinite = [](ExactValue z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); };
  const auto alike = [](long double x, long double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  const auto dot = [](ExactValue x, ExactValue y) { return x.real() * y.real() + x.imag() * y.imag(); };
  const auto magnitude = [&](ExactValue z) { return z.imag() == 0 ? std::abs(z.real()) : std::sqrt(dot(z, z)); };
  Difference result{.count = count};
  for (int64_t i = 0; i < count; ++i) {
    const ExactValue x = valuesA[i];
    const ExactValue y = valuesB[i];
    if (!isFinite(x) || !isFinite(y)) {
      result.changed += !alike(x.real(), y.real()) || !alike(x.imag(), y.imag());
      result.turnedNonFinite += isFinite(x);
      result.turnedFinite += isFinite(y);
      continue;
    }
    const long double distance = magnitude(y - x);
    const bool changed = distance > tolerance.absolute + tolerance.relative * magnitude(y);
    result.merge({0, changed, 0, distance, dot(x, x), dot(y, y), dot(x, y), distance * distance});
  }
  return result;
}

}  // namespace

double Difference::cosine() const {
  if (squaresA == 0 || squaresB == 0) return std::numeric_limits<double>::quiet_NaN();
  const long double normA = std::sqrt(squaresA);
  const long double normB = std::sqrt(squaresB);
  // For nearly equal tensors the small distance is known far better than the large product.
  const long double value = squaredDistance < std::min(squaresA, squaresB) / 100
                                ? 1 - (squaredDistance - (normA - normB) * (normA - normB)) / (2 * normA * normB)
                                : product / (normA * normB);
  return std::clamp(static_cast<double>(value), -1.0, 1.0);
}

void Difference::merge(const Difference& other) {
  count += other.count;
  changed += other.changed;
  turnedNonFinite += other.turnedNonFinite;
  turnedFinite += other.turnedFinite;
  maxAbs = std::max(maxAbs, other.maxAbs);
  squaresA += other.squaresA;
  squaresB += other.squaresB;
  product += other.product;
  squaredDistance += other.squaredDistance;
}

Difference measureDifference(Elements a, Elements b, int64_t count, Tolerance tolerance) {
  Difference total;
  for (int64_t first = 0, length = 0; first < count; first += length) {
    length = std::min(kKernelSpan, count - first);
    if (length > kVectorStep) length -= length % kVectorStep;
    const Elements spanA{a.dtype, a.data + bytesOf(a.dtype, first)};
    const Elements spanB{b.dtype, b.data + bytesOf(b.dtype, first)};
    Difference part;
    if (!HWY_DYNAMIC_DISPATCH(quickDifference)(spanA, spanB, length, tolerance, part) &&
        !HWY_DYNAMIC_DISPATCH(carefulDifference)(spanA, spanB, length, tolerance, part)) {
      part = exactDifference(spanA, spanB, length, tolerance);
    }
    total.merge(part);
  }
  return total;
}

}  // namespace weighbridge
#endif
