#include "core/analysis/distribution.h"

#include <algorithm>
#include <mutex>

#include "core/analysis/statistics.h"
#include "core/base/scratch.h"
#include "core/io/stored_chunks.h"
#include "core/io/values.h"

namespace weighbridge {
namespace {

/// Below this, sorting costs less than clearing and scanning a table of codes.
constexpr int64_t kLargestSorted = 1024;

Distribution distributionBySorting(const Tensor& tensor, Progress& progress) {
  Distribution result{statistics(tensor, progress)};
  std::vector<double> values(tensor.count());
  readValues(tensor, Box::whole(tensor.shape()), values.data());
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(values);
  for (const double value : values) {
    if (result.values.empty() || result.values.back().value != value) result.values.push_back({value, 0});
    ++result.values.back().count;
  }
  return result;
}

/// Takes out what is not finite. Returns the counts of all elements, of those, and of the zeros.
Moments keepFinite(std::vector<ValueCount>& values) {
  Moments moments;
  for (const auto& [value, count] : values) {
    moments.count += count;
    if (value == 0) moments.zeros += count;
    if (std::isnan(value)) moments.nans += count;
    if (std::isinf(value)) moments.infinities += count;
  }
  if (moments.finite() < moments.count)
    std::erase_if(values, [](const ValueCount& one) { return !std::isfinite(one.value); });
  return moments;
}

/// Codes mostly run through the positive values and then the negative ones, which spares a sort.
void putInOrder(std::vector<ValueCount>& values) {
  const auto negatives = std::ranges::find_if(values, [](const ValueCount& one) { return std::signbit(one.value); });
  // With both runs descending, the whole is too.
  if (negatives != values.end() && negatives->value < values.back().value) std::reverse(negatives, values.end());
  std::reverse(values.begin(), negatives);
  std::ranges::reverse(values);
  if (!std::ranges::is_sorted(values, {}, &ValueCount::value)) std::ranges::sort(values, {}, &ValueCount::value);
}

/// Has `count` fill a cleared table of `size` counters for each batch, and returns what `finish` makes of their sum.
template <class Finish>
auto countInBatches(const StoredChunks& chunks, int64_t size, Progress& progress,
                    const std::function<void(int64_t, const StoredChunk&, uint32_t*)>& count, const Finish& finish) {
  const auto countBatch = [&](int64_t batch, const auto& use) {
    const Scratch memory(size * sizeof(uint32_t));
    const std::span table(memory.data<uint32_t>(), size);
    std::ranges::fill(table, 0);
    chunks.visitBatch(batch, progress, [&](const StoredChunk& chunk) { count(batch, chunk, table.data()); });
    return use(std::span<const uint32_t>(table));
  };
  // For a small tensor, clearing and scanning the totals would cost more than the counting.
  if (chunks.batchCount() == 1) return countBatch(0, finish);
  std::vector<int64_t> totals(size);
  std::mutex totalsMutex;
  parallelFor(chunks.batchCount(), [&](int64_t batch) {
    countBatch(batch, [&](std::span<const uint32_t> table) {
      const std::scoped_lock lock(totalsMutex);
      addCounts(table.data(), totals);
    });
  });
  return finish(std::span<const int64_t>(totals));
}

void addMomentsOf(const std::vector<ValueCount>& values, Moments& moments) {
  if (values.empty()) return;
  double sum = 0;
  for (const auto& [value, count] : values) sum += value * static_cast<double>(count);
  const double mean = sum / static_cast<double>(moments.finite());
  double deviations = 0;
  for (const auto& [value, count] : values) deviations += (value - mean) * (value - mean) * static_cast<double>(count);
  moments.min = values.front().value;
  moments.max = values.back().value;
  moments.mean = mean;
  moments.squaredDeviations = deviations;
}

Distribution distributionByCounting(const Tensor& tensor, Progress& progress) {
  const DType dtype = tensor.dtype();
  const bool isExact = codesAreExact(dtype);
  const StoredChunks chunks(tensor);
  std::vector<Moments> batchMoments(chunks.batchCount());
  const auto count = [&](int64_t batch, const StoredChunk& chunk, uint32_t* table) {
    countCodes(dtype, chunk.a, chunk.count, table);
    if (!isExact) batchMoments[batch].merge(measureMoments(dtype, chunk.a, chunk.count));
  };
  const auto decodeCodes = [dtype](auto counters) { return valuesOfCodes(dtype, counters); };
  Distribution result{.values = countInBatches(chunks, codeCount(dtype), progress, count, decodeCodes),
                      .isExact = isExact};
  result.moments = keepFinite(result.values);
  putInOrder(result.values);
  if (isExact) {
    addMomentsOf(result.values, result.moments);
  } else {
    result.moments = {};
    for (const Moments& moments : batchMoments) result.moments.merge(moments);
  }
  tensor.memo().store(result.moments);
  return result;
}

}  // namespace

std::vector<double> binEdges(double low, double high, int bins) {
  if (low == high) {
    const double margin = std::max(0.5, std::abs(low) * 1e-9);
    low -= margin;
    high += margin;
  }
  // Stepping as numpy.linspace does puts a value on an edge into the same bin as there.
  const double step = (high - low) / bins;
  std::vector<double> edges(bins + 1, high);
  for (int i = 0; i < bins; ++i) {
    edges[i] = std::isfinite(step) ? i * step + low : std::lerp(low, high, static_cast<double>(i) / bins);
  }
  return edges;
}

double Distribution::quantile(double fraction) const {
  // The slack keeps 0.07 × 100 at rank 7.
  auto rank = static_cast<int64_t>(std::ceil(fraction * static_cast<double>(moments.finite()) * (1 - 1e-15)));
  for (const auto& [value, count] : values) {
    rank -= count;
    if (rank <= 0) return std::clamp(value, static_cast<double>(moments.min), static_cast<double>(moments.max));
  }
  return std::numeric_limits<double>::quiet_NaN();
}

Distribution distribution(const Tensor& tensor, Progress& progress) {
  if (const std::string why = whyNoValues(tensor); !why.empty()) throw Error("{}", why);
  return tensor.count() <= kLargestSorted ? distributionBySorting(tensor, progress)
                                          : distributionByCounting(tensor, progress);
}

Histogram histogram(const Tensor& tensor, const Distribution& known, double low, double high, int bins,
                    Progress& progress) {
  Histogram result{binEdges(low, high, bins), std::vector<int64_t>(bins)};
  if (known.isExact) {
    auto next = std::ranges::lower_bound(known.values, result.edges.front(), {}, &ValueCount::value);
    const auto end = std::ranges::upper_bound(known.values, result.edges.back(), {}, &ValueCount::value);
    for (int bin = 0; bin < bins; ++bin) {
      const double edge = bin + 1 < bins ? result.edges[bin + 1] : HUGE_VAL;
      int64_t count = 0;
      for (; next < end && next->value < edge; ++next) count += next->count;
      result.counts[bin] = count;
    }
    return result;
  }
  progress.expect(tensor.bytes());
  result.counts = countInBatches(
      StoredChunks(tensor), bins, progress,
      [&](int64_t /*batch*/, const StoredChunk& chunk, uint32_t* table) {
        countBins(tensor.dtype(), chunk.a, chunk.count, result.edges, table);
      },
      [](auto counters) { return std::vector<int64_t>(counters.begin(), counters.end()); });
  return result;
}

}  // namespace weighbridge
