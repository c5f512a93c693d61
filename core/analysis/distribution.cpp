#include "core/analysis/distribution.h"

#include <algorithm>
#include <mutex>

#include "core/analysis/statistics.h"
#include "core/base/scratch.h"
#include "core/io/chunks.h"
#include "core/io/values.h"
#include "core/io/views.h"
#include "core/kernels/counting.h"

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

/// The values of the codes that occur. Counts of non-finite values and zeros go to `moments`.
std::vector<ValueCount> valuesOfCodes(DType dtype, const std::vector<int64_t>& counts, Moments& moments) {
  const std::vector<double>& valueOf = codeValues(dtype);
  std::vector<ValueCount> values;
  for (const uint32_t code : codesInValueOrder(dtype)) {
    const int64_t count = counts[code];
    if (count == 0) continue;
    moments.count += count;
    if (std::isfinite(valueOf[code])) {
      values.push_back({valueOf[code], count});
      if (valueOf[code] == 0) moments.zeros += count;
    } else {
      (std::isnan(valueOf[code]) ? moments.nans : moments.infinities) += count;
    }
  }
  return values;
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
  const Tensor& stored = inStoredOrder(tensor);
  const ChunkPlan plan(stored);
  std::vector<int64_t> counts(codeValues(dtype).size());
  std::vector<Moments> batchMoments(plan.batchCount());
  std::mutex countsMutex;
  parallelFor(plan.batchCount(), [&](int64_t batch) {
    const Scratch table(std::ssize(counts) * sizeof(uint32_t));
    std::fill_n(table.data<uint32_t>(), counts.size(), 0);
    plan.visitBatch(batch, progress, [&](const Box& box) {
      const Scratch buffer(bytesOf(dtype, box.count()));
      stored.read(box, buffer.data());
      countCodes(dtype, buffer.data(), box.count(), table.data<uint32_t>());
      if (!isExact) batchMoments[batch].merge(measureMoments(dtype, buffer.data(), box.count()));
    });
    const std::scoped_lock lock(countsMutex);
    addCounts(table.data<uint32_t>(), counts);
  });

  Distribution result{.isExact = isExact};
  result.values = valuesOfCodes(dtype, counts, result.moments);
  if (isExact) {
    addMomentsOf(result.values, result.moments);
  } else {
    result.moments = {};
    for (const Moments& moments : batchMoments) result.moments.merge(moments);
  }
  tensor.memo().store(result.moments);
  return result;
}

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

}  // namespace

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
  const Tensor& stored = inStoredOrder(tensor);
  const ChunkPlan plan(stored);
  std::mutex countsMutex;
  parallelFor(plan.batchCount(), [&](int64_t batch) {
    std::vector<uint32_t> table(bins);
    plan.visitBatch(batch, progress, [&](const Box& box) {
      const Scratch buffer(bytesOf(tensor.dtype(), box.count()));
      stored.read(box, buffer.data());
      countBins(tensor.dtype(), buffer.data(), box.count(), result.edges, table.data());
    });
    const std::scoped_lock lock(countsMutex);
    addCounts(table.data(), result.counts);
  });
  return result;
}

}  // namespace weighbridge
