#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/tensor/dtype.h"

// A code is an element's bit pattern if that has at most 16 bits, and otherwise its value cut to eight significant
// bits. Counting codes gives any quantile from one pass.
namespace weighbridge {

struct ValueCount {
  double value;
  int64_t count;
};

bool codesAreExact(DType dtype);
int64_t codeCount(DType dtype);

/// Adds to `table`, which has one counter per code.
void countCodes(DType dtype, const std::byte* data, int64_t count, uint32_t* table);

/// Adds to `table`, which has one counter per bin. Edges are equally spaced; values outside them are skipped.
void countBins(DType dtype, const std::byte* data, int64_t count, std::span<const double> edges, uint32_t* table);

void addCounts(const uint32_t* table, std::span<int64_t> totals);

/// The values of the codes that occur, in the order of their codes.
std::vector<ValueCount> valuesOfCodes(DType dtype, std::span<const uint32_t> table);
std::vector<ValueCount> valuesOfCodes(DType dtype, std::span<const int64_t> totals);

}  // namespace weighbridge
