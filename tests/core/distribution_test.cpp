#include "core/analysis/distribution.h"

#include "core/analysis/statistics.h"
#include "tests/core/samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class DistributionTest : public Test {
  Q_OBJECT

  static TensorPtr tensorFrom(const Sample& sample) {
    return storedTensor(sample.dtype, {std::ssize(sample.values)}, bytesInMemory(sample.bytes), 0);
  }

  static Values sortedFinite(const Tensor& tensor) {
    Values values = valuesOf(tensor);
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    std::ranges::sort(values);
    return values;
  }

  static std::vector<int64_t> countsBetween(const Values& sorted, const Values& edges) {
    std::vector<int64_t> counts;
    for (size_t i = 1; i < edges.size(); ++i) {
      const auto end = i + 1 == edges.size() ? std::ranges::upper_bound(sorted, edges[i])
                                             : std::ranges::lower_bound(sorted, edges[i]);
      counts.push_back(end - std::ranges::lower_bound(sorted, edges[i - 1]));
    }
    return counts;
  }

 private slots:
  void quantilesAreNearestRank() {
    for (const int count : {100, 5003}) {
      for (const Sample& sample : hardSamples(count, 4)) {
        Progress progress;
        const TensorPtr tensor = tensorFrom(sample);
        const Values sorted = sortedFinite(*tensor);
        const Distribution found = distribution(*tensor, progress);
        QVERIFY2(found.isExact || bytesOf(sample.dtype, 1) > 2, sample.title.c_str());
        for (const int percent : {1, 7, 50, 99, 100}) {
          const double expected = sorted.empty() ? NAN : sorted[(percent * sorted.size() + 99) / 100 - 1];
          QVERIFY2(isWithin(found.quantile(percent / 100.0), expected, found.isExact ? 0 : 0.01), sample.title.c_str());
        }
      }
    }
  }

  void countingGivesTheMomentsOfMeasuring() {
    for (const Sample& sample : hardSamples(5003, 5)) {
      Progress progress;
      const Moments counted = distribution(*tensorFrom(sample), progress).moments;
      const Moments measured = statistics(*tensorFrom(sample), progress);
      const char* title = sample.title.c_str();
      QVERIFY2(counted.count == measured.count && counted.zeros == measured.zeros, title);
      QVERIFY2(counted.nans == measured.nans && counted.infinities == measured.infinities, title);
      QVERIFY2(isWithin(counted.min, measured.min, 0) && isWithin(counted.max, measured.max, 0), title);
      QVERIFY2(isWithin(counted.standardDeviation(), measured.standardDeviation(), 1e-5), title);
      QVERIFY2(isWithin(counted.l2(), measured.l2(), 1e-6), title);
    }
  }

  void binsHoldExactlyWhatLiesBetweenTheirEdges() {
    for (const int count : {100, 5003}) {
      for (const Sample& sample : hardSamples(count, 6)) {
        Progress progress;
        const TensorPtr tensor = tensorFrom(sample);
        const Values sorted = sortedFinite(*tensor);
        if (sorted.empty()) continue;
        const Distribution known = distribution(*tensor, progress);
        onEveryInstructionSet([&] {
          for (const auto& [skipped, bins] : {std::pair<size_t, int>(0, 1), {0, 256}, {sorted.size() / 4, 7}}) {
            const Histogram found =
                histogram(*tensor, known, sorted[skipped], sorted[sorted.size() - 1 - skipped], bins, progress);
            QVERIFY2(std::ssize(found.edges) == bins + 1 && std::ranges::is_sorted(found.edges), sample.title.c_str());
            QVERIFY2(found.counts == countsBetween(sorted, found.edges), sample.title.c_str());
          }
        });
      }
    }
  }

  void valuesOnAndBesideEdgesGoToTheRightBin() {
    std::vector<float> values;
    for (int i = 0; i <= 1000; ++i) {
      const auto edge = static_cast<float>(i * 0.001);
      values.insert(values.end(), {std::nextafter(edge, -1.0F), edge, std::nextafter(edge, 2.0F)});
    }
    Progress progress;
    const TensorPtr tensor = floats(values);
    onEveryInstructionSet([&] {
      const Histogram found = histogram(*tensor, distribution(*tensor, progress), 0, 1, 1000, progress);
      QCOMPARE(found.counts, countsBetween(sortedFinite(*tensor), found.edges));
    });
  }

  void aConstantGetsBinsAroundIt() {
    Progress progress;
    const TensorPtr tensor = floats({2, 2, 2});
    const Histogram found = histogram(*tensor, distribution(*tensor, progress), 2, 2, 2, progress);
    QCOMPARE(found.edges, (Values{1.5, 2, 2.5}));
    QCOMPARE(found.counts, (std::vector<int64_t>{0, 3}));
  }

  void countsAddUpOverBatches() {
    std::vector<uint16_t> codes(5'000'000, 7);
    codes.back() = 9;
    Progress progress;
    const Distribution found = distribution(*tensorOf(DType::U16, codes), progress);
    QCOMPARE(found.values.size(), 2);
    QVERIFY(found.values[0].count == 4'999'999 && found.values[1].value == 9);
  }
};

WEIGHBRIDGE_TEST(DistributionTest)

}  // namespace weighbridge::test

#include "distribution_test.moc"
