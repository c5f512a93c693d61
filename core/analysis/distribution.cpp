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

/// Takes out what is not finite, and counts it in `moments`, with the zeros.
void keepFinite(std::vector<ValueCount>& values, Moments& moments) {
  for (const auto& [value, count] : values) {
    moments.count += count;
    if (value == 0) moments.zeros += count;
    if (!std::isfinite(value)) (std::isnan(value) ? moments.nans : moments.infinities) += count;
  }
  std::erase_if(values, [](const ValueCount& one) { return !std::isfinite(one.value); });
}

/// Codes mostly run through the positive values and then the negative ones, which spares a sort.
void putInOrder(std::vector<ValueCount>& values) {
  const auto negatives = std::ranges::find_if(values, [](const ValueCount& one) { return std::signbit(one.value); });
  if (negatives != values.end() && negatives->value > values.back().value) std::reverse(negatives, values.end());
  std::ranges::rotate(values, negatives);
  if (!std::ranges::is_sorted(values, {}, &ValueCount::value)) std::ranges::sort(values, {}, &ValueCount::value);
}

/// Has `count` fill a cleared table of `size` counters for each batch, and adds the tables up.
std::vector<int64_t> countInBatches(const StoredChunks& chunks, int64_t size, Progress& progress,
                                    const std::function<void(int64_t, const StoredChunk&, uint32_t*)>& count) {
  std::vector<int64_t> totals(size);
  std::mutex totalsMutex;
  parallelFor(chunks.batchCount(), [&](int64_t batch) {
    const Scratch table(size * sizeof(uint32_t));
    std::fill_n(table.data<uint32_t>(), size, 0);
    chunks.visitBatch(batch, progress, [&](const StoredChunk& chunk) { count(batch, chunk, table.data<uint32_t>()); });
    const std::scoped_lock lock(totalsMutex);
    addCounts(table.data<uint32_t>(), totals);
  });
  return totals;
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
  Distribution result{.values = valuesOfCodes(dtype, countInBatches(chunks, codeCount(dtype), progress, count)),
                      .isExact = isExact};
  keepFinite(result.values, result.moments);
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
    int bin = 0;
    for (const auto& [value, count] : known.values) {
      if (value < result.edges.front() || value > result.edges.back()) continue;
      while (bin + 1 < bins && value >= result.edges[bin + 1]) ++bin;
      result.counts[bin] += count;
    }
    return result;
  }
  progress.expect(tensor.bytes());
  result.counts = countInBatches(StoredChunks(tensor), bins, progress,
                                 [&](int64_t /*batch*/, const StoredChunk& chunk, uint32_t* table) {
                                   countBins(tensor.dtype(), chunk.a, chunk.count, result.edges, table);
                                 });
  return result;
}

}  // namespace weighbridge
