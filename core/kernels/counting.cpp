#include "core/kernels/counting.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/kernels/decode.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/counting.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

/// The codes of a float or a double: its sign, its exponent and seven bits of its mantissa. Subnormal numbers have
/// few significant bits or none there, so they are scaled up and get codes of their own after the others.
template <class Number>
struct CutCodes {
  using Word = hwy::MakeUnsigned<Number>;
  static constexpr int kMantissaBits = std::numeric_limits<Number>::digits - 1;
  static constexpr int kShift = kMantissaBits - 7;
  static constexpr uint32_t kFirstSubnormal = 1U << (8 * sizeof(Number) - kShift);
  static constexpr uint32_t kCount = kFirstSubnormal + 2 * ((kMantissaBits + 1) << 7);
  static constexpr auto kScale = static_cast<Number>(Word{1} << kMantissaBits);

  static uint32_t codeOfSubnormal(Number value) {
    return kFirstSubnormal + 2 * (std::bit_cast<Word>(std::abs(value) * kScale) >> kShift) + std::signbit(value);
  }

  static double valueOf(uint32_t code) {
    if (code < kFirstSubnormal) return std::bit_cast<Number>(Word{code} << kShift);
    return valueOf((code - kFirstSubnormal) / 2) / (code % 2 == 0 ? kScale : -kScale);
  }

  static void count(const std::byte* data, int64_t length, uint32_t* table) {
#pragma GCC unroll 8
    for (int64_t i = 0; i < length; ++i) ++table[loadAs<Word>(data, i) >> kShift];
    const auto isSubnormal = [](Word bits) {
      return static_cast<Word>((bits << 1) - 1) < (Word{2} << kMantissaBits) - 1;
    };
    Word subnormals = 0;
    for (int64_t i = 0; i < length; ++i) subnormals += isSubnormal(loadAs<Word>(data, i));
    for (int64_t i = 0; subnormals > 0 && i < length; ++i) {
      if (!isSubnormal(loadAs<Word>(data, i))) continue;
      --table[loadAs<Word>(data, i) >> kShift];
      ++table[codeOfSubnormal(loadAs<Number>(data, i))];
      --subnormals;
    }
  }
};

void countCutCodes(DType dtype, const std::byte* data, int64_t count, uint32_t* table) {
  (dtype == DType::F32 ? CutCodes<float>::count : CutCodes<double>::count)(data, count, table);
}

/// `value` lies between the first edge and the last.
int64_t binByEdges(double value, std::span<const double> edges) {
  const int64_t last = std::ssize(edges) - 2;
  const double share = (value / 2 - edges.front() / 2) / (edges.back() / 2 - edges.front() / 2);
  int64_t bin = share < 1 ? static_cast<int64_t>(share * static_cast<double>(last + 1)) : last;
  while (value < edges[bin]) --bin;
  while (bin < last && value >= edges[bin + 1]) ++bin;
  return bin;
}

/// Arithmetic places the values that are not within rounding of an edge. Their bins are written out, and counted by
/// the caller. The others are looked up and added to `table` here, and get bin 0 there; returns how many they are.
int64_t estimateBins(const double* values, int64_t count, std::span<const double> edges, int32_t* bins,
                     uint32_t* table) {
  const Doubles doubles;
  const hn::Rebind<int32_t, Doubles> integers;
  const auto low = hn::Set(doubles, edges.front());
  const auto high = hn::Set(doubles, edges.back());
  const double scale = static_cast<double>(edges.size() - 1) / (edges.back() - edges.front());
  const double rounding = std::max(-edges.front(), edges.back()) * scale * 0x1p-44;
  const auto reach = hn::Set(doubles, std::isnormal(scale) ? 0.5 - rounding : 0);
  int64_t placed = 0;
  for (int64_t i = 0; i < count; i += hn::Lanes(doubles)) {
    const auto x = hn::LoadU(doubles, values + i);
    const auto inside = hn::And(hn::Ge(x, low), hn::Le(x, high));
    const auto position = hn::Mul(hn::Sub(x, low), hn::Set(doubles, scale));
    const auto bin = hn::Floor(position);
    const auto clear = hn::Lt(hn::Abs(hn::Sub(hn::Sub(position, bin), hn::Set(doubles, 0.5))), reach);
    const auto sure = hn::And(inside, clear);
    hn::StoreU(hn::DemoteTo(integers, hn::IfThenElseZero(sure, bin)), integers, bins + i);
    placed += hn::CountTrue(doubles, sure);
    uint64_t doubtful = 0;
    hn::StoreMaskBits(doubles, hn::AndNot(clear, inside), reinterpret_cast<uint8_t*>(&doubtful));
    for (; doubtful != 0; doubtful &= doubtful - 1) ++table[binByEdges(values[i + std::countr_zero(doubtful)], edges)];
  }
  return count - placed;
}

/// Few codes occur, and they lie together, so most of a table is skipped. Calls `visit(first, end)` for the rest.
template <class Counter, class Visit>
HWY_INLINE void forEachUsedStretch(const Counter* table, size_t count, const Visit& visit) {
  constexpr size_t kStretch = 128;
  size_t first = 0;
  for (; first + kStretch <= count; first += kStretch) {
    const hn::CappedTag<Counter, 16> tag;
    auto any = hn::Zero(tag);
    for (size_t i = 0; i < kStretch; i += hn::Lanes(tag)) any = hn::Or(any, hn::LoadU(tag, table + first + i));
    if (!hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag)))) visit(first, first + kStretch);
  }
  visit(first, count);
}

void addWidened(const uint32_t* table, int64_t* totals, size_t count) {
  forEachUsedStretch(table, count, [&](size_t first, size_t end) HWY_ATTR {
    for (size_t i = first; i < end; ++i) totals[i] += table[i];
  });
}

template <class Counter>
HWY_INLINE std::vector<uint32_t> usedCodes(std::span<const Counter> totals) {
  std::vector<uint32_t> codes;
  forEachUsedStretch(totals.data(), totals.size(), [&](size_t first, size_t end) HWY_ATTR {
    size_t used = codes.size();
    codes.resize(used + end - first);
    for (size_t code = first; code < end; ++code) {
      codes[used] = code;
      used += totals[code] != 0;
    }
    codes.resize(used);
  });
  return codes;
}

std::vector<uint32_t> usedInTable(std::span<const uint32_t> table) {
  return usedCodes(table);
}

std::vector<uint32_t> usedInTotals(std::span<const int64_t> totals) {
  return usedCodes(totals);
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weighbridge {
namespace {

HWY_EXPORT(countCutCodes);
HWY_EXPORT(estimateBins);
HWY_EXPORT(addWidened);
HWY_EXPORT(usedInTable);
HWY_EXPORT(usedInTotals);

constexpr int64_t kDecodedSpan = 2048;

/// The dtype whose codes stand for this one's elements.
DType codeType(DType dtype) {
  if (codesAreExact(dtype)) return dtype;
  return dtype == DType::F64 || info(dtype).kind == DTypeKind::Complex ? DType::F64 : DType::F32;
}

template <class Word>
void decodeBitPatterns(DType dtype, const std::vector<uint32_t>& codes, double* values) {
  const std::vector<Word> patterns(codes.begin(), codes.end());
  decode(dtype, reinterpret_cast<const std::byte*>(patterns.data()), std::ssize(patterns), values);
}

template <class Word>
void countWords(const void* words, int64_t count, uint32_t* table) {
  const auto* data = static_cast<const std::byte*>(words);
#pragma GCC unroll 8
  for (int64_t i = 0; i < count; ++i) ++table[loadAs<Word>(data, i)];
}

/// Four codes to a load, which leaves the load ports to the counters.
void countHalfWords(const std::byte* data, int64_t count, uint32_t* table) {
  constexpr int64_t kCodesInLine = kCacheLine / 2;
  constexpr int64_t kLinesAhead = 32;
  const int64_t lines = count / kCodesInLine;
  for (int64_t line = 0; line < lines; ++line) {
    __builtin_prefetch(data + std::min(line + kLinesAhead, lines) * kCacheLine);
#pragma GCC unroll 8
    for (int64_t i = 0; i < kCacheLine / 8; ++i) {
      const auto codes = loadAs<uint64_t>(data + line * kCacheLine, i);
      for (const int shift : {0, 16, 32, 48}) ++table[codes >> shift & 0xFFFF];
    }
  }
  countWords<uint16_t>(data + lines * kCacheLine, count % kCodesInLine, table);
}

/// A counter that is raised again before its last store has finished stalls, and bytes have few codes to spread over.
void countBytes(const std::byte* data, int64_t count, uint32_t* table) {
  constexpr int kTables = 8;
  constexpr int kCodes = 256;
  // The padding keeps the counters of one code from lying a whole page apart.
  std::array<std::array<uint32_t, kCodes + 16>, kTables> tables{};
  int64_t done = 0;
  for (; done + kTables <= count; done += kTables) {
    for (int i = 0; i < kTables; ++i) ++tables[i][loadAs<uint8_t>(data, done + i)];
  }
  countWords<uint8_t>(data + done, count - done, table);
  for (const auto& partial : tables) std::transform(table, table + kCodes, partial.begin(), table, std::plus());
}

template <class Number, class Visit>
void forEachDecodedSpan(DType dtype, const std::byte* data, int64_t count, const Visit& visit) {
  alignas(64) std::array<Number, kDecodedSpan> values;
  for (int64_t first = 0; first < count; first += kDecodedSpan) {
    const int64_t length = std::min(kDecodedSpan, count - first);
    decode(dtype, data + bytesOf(dtype, first), length, values.data());
    visit(values.data(), length);
  }
}

template <class Counter>
std::vector<ValueCount> valuesOf(DType dtype, const std::vector<uint32_t>& codes, std::span<const Counter> totals) {
  std::vector<double> values(codes.size());
  if (codesAreExact(dtype)) {
    (info(dtype).blockBytes == 1 ? decodeBitPatterns<uint8_t> : decodeBitPatterns<uint16_t>)(dtype, codes,
                                                                                             values.data());
  } else {
    using HWY_NAMESPACE::CutCodes;
    std::ranges::transform(codes, values.begin(),
                           codeType(dtype) == DType::F32 ? CutCodes<float>::valueOf : CutCodes<double>::valueOf);
  }
  std::vector<ValueCount> counted(codes.size());
  for (size_t i = 0; i < codes.size(); ++i) counted[i] = {values[i], totals[codes[i]]};
  return counted;
}

}  // namespace

bool codesAreExact(DType dtype) {
  return info(dtype).blockElements == 1 && info(dtype).blockBytes <= 2;
}

int64_t codeCount(DType dtype) {
  if (codesAreExact(dtype)) return int64_t{1} << 8 * info(dtype).blockBytes;
  return codeType(dtype) == DType::F32 ? HWY_NAMESPACE::CutCodes<float>::kCount
                                       : HWY_NAMESPACE::CutCodes<double>::kCount;
}

void countCodes(DType dtype, const std::byte* data, int64_t count, uint32_t* table) {
  const DType type = codeType(dtype);
  const auto countCut = [&](const void* numbers, int64_t length) {
    HWY_DYNAMIC_DISPATCH(countCutCodes)(type, static_cast<const std::byte*>(numbers), length, table);
  };
  if (codesAreExact(dtype)) {
    info(dtype).blockBytes == 1 ? countBytes(data, count, table) : countHalfWords(data, count, table);
  } else if (dtype == type) {
    countCut(data, count);
  } else if (type == DType::F32) {
    forEachDecodedSpan<float>(dtype, data, count, countCut);
  } else {
    forEachDecodedSpan<double>(dtype, data, count, countCut);
  }
}

void countBins(DType dtype, const std::byte* data, int64_t count, std::span<const double> edges, uint32_t* table) {
  alignas(64) std::array<int32_t, kDecodedSpan> bins;
  forEachDecodedSpan<double>(dtype, data, count, [&](double* values, int64_t length) {
    const int64_t padded = roundUpToVectorStep(length);
    std::fill(values + length, values + padded, std::numeric_limits<double>::quiet_NaN());
    const int64_t unplaced = HWY_DYNAMIC_DISPATCH(estimateBins)(values, padded, edges, bins.data(), table);
    countWords<int32_t>(bins.data(), padded, table);
    table[0] -= unplaced;
  });
}

void addCounts(const uint32_t* table, std::span<int64_t> totals) {
  HWY_DYNAMIC_DISPATCH(addWidened)(table, totals.data(), totals.size());
}

std::vector<ValueCount> valuesOfCodes(DType dtype, std::span<const uint32_t> table) {
  return valuesOf(dtype, HWY_DYNAMIC_DISPATCH(usedInTable)(table), table);
}

std::vector<ValueCount> valuesOfCodes(DType dtype, std::span<const int64_t> totals) {
  return valuesOf(dtype, HWY_DYNAMIC_DISPATCH(usedInTotals)(totals), totals);
}

}  // namespace weighbridge
#endif
