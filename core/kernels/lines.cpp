#include "core/kernels/lines.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/lines.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/simd_inl.h"

// Where columns do not depend on each other, the compiler vectorises the plain loop for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

template <class Number, class Key>
void keepKeys(const Number* HWY_RESTRICT row, int64_t count, Key* HWY_RESTRICT keys) {
  for (int64_t i = 0; i < count; ++i) {
    const Key key = std::rotl(std::bit_cast<Key>(row[i]), 1);
    keys[i] = key > keys[i] ? key : keys[i];
  }
}

template <class Number>
void foldNumbers(Fold fold, const Number* HWY_RESTRICT row, int64_t count, double* HWY_RESTRICT columns) {
  switch (fold) {
    case Fold::Sum:
      for (int64_t i = 0; i < count; ++i) columns[i] += row[i];
      break;
    case Fold::CountNonZero:
      for (int64_t i = 0; i < count; ++i) columns[i] += static_cast<int>(row[i] != 0);
      break;
    case Fold::Minimum:
      for (int64_t i = 0; i < count; ++i) columns[i] = std::min<double>(columns[i], row[i]);
      break;
    case Fold::Maximum:
      for (int64_t i = 0; i < count; ++i) columns[i] = std::max<double>(columns[i], row[i]);
      break;
  }
}

void keepFloatKeys(std::span<const float> row, uint32_t* keys) {
  keepKeys(row.data(), std::ssize(row), keys);
}
void keepDoubleKeys(std::span<const double> row, uint64_t* keys) {
  keepKeys(row.data(), std::ssize(row), keys);
}
void foldFloats(Fold fold, std::span<const float> row, double* columns) {
  foldNumbers(fold, row.data(), std::ssize(row), columns);
}
void foldDoubles(Fold fold, std::span<const double> row, double* columns) {
  foldNumbers(fold, row.data(), std::ssize(row), columns);
}

/// Takes whole vectors of `Tag` from `first` on, and returns where it stopped.
template <class Tag>
int64_t tallyVectors(std::span<const double> row, int64_t first, double threshold, double* columnSquares,
                     int64_t* columnZeros, RowTally& tally) {
  const Tag tag;
  const hn::RebindToSigned<Tag> counts;
  const int64_t lanes = hn::Lanes(tag);
  auto squares = hn::Zero(tag);
  int64_t zeros = 0;
  int64_t nearZeros = 0;
  int64_t i = first;
  for (; i + lanes <= std::ssize(row); i += lanes) {
    const auto x = hn::Abs(hn::LoadU(tag, row.data() + i));
    const auto isFinite = hn::Lt(x, hn::Set(tag, std::numeric_limits<double>::infinity()));
    const auto isZero = hn::Eq(x, hn::Zero(tag));
    const auto square = hn::IfThenElseZero(isFinite, hn::Mul(x, x));
    squares = hn::Add(squares, square);
    zeros += hn::CountTrue(tag, isZero);
    nearZeros += hn::CountTrue(tag, hn::Le(x, hn::Set(tag, threshold)));
    hn::StoreU(hn::Add(hn::LoadU(tag, columnSquares + i), square), tag, columnSquares + i);
    const auto minusOnes = hn::BitCast(counts, hn::VecFromMask(tag, isZero));
    hn::StoreU(hn::Sub(hn::LoadU(counts, columnZeros + i), minusOnes), counts, columnZeros + i);
  }
  tally.squares += laneSum(tag, squares);
  tally.zeros += zeros;
  tally.nearZeros += nearZeros;
  return i;
}

RowTally tallyDoubles(std::span<const double> row, double threshold, double* columnSquares, int64_t* columnZeros) {
  RowTally tally;
  const int64_t rest = tallyVectors<Doubles>(row, 0, threshold, columnSquares, columnZeros, tally);
  tallyVectors<hn::CappedTag<double, 1>>(row, rest, threshold, columnSquares, columnZeros, tally);
  if (tally.zeros < 2) return tally;
  for (size_t i = 0; i + 4 <= row.size(); i += 4) {
    tally.sparseGroups += (row[i] == 0) + (row[i + 1] == 0) + (row[i + 2] == 0) + (row[i + 3] == 0) >= 2;
  }
  return tally;
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weighbridge {

HWY_EXPORT(keepFloatKeys);
HWY_EXPORT(keepDoubleKeys);
HWY_EXPORT(foldFloats);
HWY_EXPORT(foldDoubles);
HWY_EXPORT(tallyDoubles);

void keepLargestKeys(std::span<const float> row, uint32_t* keys) {
  HWY_DYNAMIC_DISPATCH(keepFloatKeys)(row, keys);
}

void keepLargestKeys(std::span<const double> row, uint64_t* keys) {
  HWY_DYNAMIC_DISPATCH(keepDoubleKeys)(row, keys);
}

void foldRow(Fold fold, std::span<const float> row, double* columns) {
  HWY_DYNAMIC_DISPATCH(foldFloats)(fold, row, columns);
}

void foldRow(Fold fold, std::span<const double> row, double* columns) {
  HWY_DYNAMIC_DISPATCH(foldDoubles)(fold, row, columns);
}

RowTally tallyRow(std::span<const double> row, double threshold, double* columnSquares, int64_t* columnZeros) {
  return HWY_DYNAMIC_DISPATCH(tallyDoubles)(row, threshold, columnSquares, columnZeros);
}

}  // namespace weighbridge
#endif
