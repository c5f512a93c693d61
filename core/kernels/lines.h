#pragma once

#include <cstdint>
#include <span>

// Loops that take a matrix one row at a time and keep a running figure for each of its columns.
namespace weighbridge {

/// A key is a value's bits with the sign moved to the lowest place, so keys order by magnitude, infinity and NaN last.
void keepLargestKeys(std::span<const float> row, uint32_t* keys);
void keepLargestKeys(std::span<const double> row, uint64_t* keys);

enum class Fold { Sum, CountNonZero, Minimum, Maximum };
void foldRow(Fold fold, std::span<const float> row, double* columns);
void foldRow(Fold fold, std::span<const double> row, double* columns);

struct RowTally {
  /// Over the finite elements.
  double squares = 0;
  int64_t zeros = 0;
  /// Elements of at most the threshold's magnitude, zeros included.
  int64_t nearZeros = 0;
  /// Whole groups of four neighbours that hold at least two zeros.
  int64_t sparseGroups = 0;
};

RowTally tallyRow(std::span<const double> row, double threshold, double* columnSquares, int64_t* columnZeros);

}  // namespace weighbridge
