#include "core/kernels/counting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>

#include "core/kernels/bits.h"
#include "core/kernels/decode.h"

namespace weighbridge {
namespace {

/// Leaves a double's sign, its exponent and seven bits of its mantissa.
constexpr int kDoubleCodeShift = 45;

struct CodeBook {
  std::vector<double> values;
  std::vector<uint32_t> order;
};

/// The dtype whose codes stand for this one's elements. The top half of a float32 is a bfloat16.
DType codeType(DType dtype) {
  return codesAreExact(dtype) ? dtype : fitsFloat32(dtype) ? DType::BF16 : DType::F64;
}

CodeBook makeCodeBook(DType type) {
  const uint32_t size = 1U << (type == DType::F64 ? 64 - kDoubleCodeShift : 8 * info(type).blockBytes);
  CodeBook book{std::vector<double>(size), std::vector<uint32_t>(size)};
  for (uint32_t code = 0; code < size; ++code) {
    const uint64_t bits = type == DType::F64 ? uint64_t{code} << kDoubleCodeShift : code;
    decode(type, reinterpret_cast<const std::byte*>(&bits), 1, &book.values[code]);
  }
  std::iota(book.order.begin(), book.order.end(), 0);
  const auto nans = std::ranges::stable_partition(book.order, [&](uint32_t c) { return !std::isnan(book.values[c]); });
  std::ranges::stable_sort(book.order.begin(), nans.begin(), {}, [&](uint32_t code) { return book.values[code]; });
  return book;
}

const CodeBook& codeBook(DType dtype) {
  static std::mutex mutex;
  static std::map<DType, CodeBook> books;
  const std::scoped_lock lock(mutex);
  CodeBook& book = books[codeType(dtype)];
  if (book.values.empty()) book = makeCodeBook(codeType(dtype));
  return book;
}

template <class Word, int Shift>
void countWords(const void* words, int64_t count, uint32_t* table) {
  const auto* data = static_cast<const std::byte*>(words);
#pragma GCC unroll 8
  for (int64_t i = 0; i < count; ++i) ++table[loadAs<Word>(data, i) >> Shift];
}

template <class Number, class Visit>
void forEachDecodedSpan(DType dtype, const std::byte* data, int64_t count, const Visit& visit) {
  constexpr int64_t kSpan = 2048;
  std::array<Number, kSpan> values;
  for (int64_t first = 0; first < count; first += kSpan) {
    const int64_t length = std::min(kSpan, count - first);
    decode(dtype, data + bytesOf(dtype, first), length, values.data());
    visit(values.data(), length);
  }
}

}  // namespace

bool codesAreExact(DType dtype) {
  return info(dtype).blockElements == 1 && info(dtype).blockBytes <= 2;
}

const std::vector<double>& codeValues(DType dtype) {
  return codeBook(dtype).values;
}

const std::vector<uint32_t>& codesInValueOrder(DType dtype) {
  return codeBook(dtype).order;
}

void countCodes(DType dtype, const std::byte* data, int64_t count, uint32_t* table) {
  if (codesAreExact(dtype)) {
    (info(dtype).blockBytes == 1 ? countWords<uint8_t, 0> : countWords<uint16_t, 0>)(data, count, table);
  } else if (dtype == DType::F32) {
    countWords<uint32_t, 16>(data, count, table);
  } else if (fitsFloat32(dtype)) {
    forEachDecodedSpan<float>(dtype, data, count, [&](const float* values, int64_t length) {
      countWords<uint32_t, 16>(values, length, table);
    });
  } else {
    forEachDecodedSpan<double>(dtype, data, count, [&](const double* values, int64_t length) {
      countWords<uint64_t, kDoubleCodeShift>(values, length, table);
    });
  }
}

void countBins(DType dtype, const std::byte* data, int64_t count, std::span<const double> edges, uint32_t* table) {
  const int64_t last = std::ssize(edges) - 2;
  const double low = edges.front();
  const double high = edges.back();
  const double scale = static_cast<double>(last + 1) / (high - low);
  const bool canEstimate = std::isnormal(scale);
  forEachDecodedSpan<double>(dtype, data, count, [&](const double* values, int64_t length) {
    for (const double value : std::span(values, length)) {
      if (!(value >= low && value <= high)) continue;  // NOLINT(readability-simplify-boolean-expr): NaN fails both
      int64_t bin = canEstimate ? std::min(last, static_cast<int64_t>((value - low) * scale)) : 0;
      // Rounding can put the estimate beside the bin that the edges give.
      while (value < edges[bin]) --bin;
      while (value >= edges[bin + 1] && bin < last) ++bin;
      ++table[bin];
    }
  });
}

void addCounts(const uint32_t* table, std::span<int64_t> totals) {
  for (size_t i = 0; i < totals.size(); ++i) totals[i] += table[i];
}

}  // namespace weighbridge
