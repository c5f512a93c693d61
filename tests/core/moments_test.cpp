#include "core/kernels/moments.h"

#include "core/analysis/statistics.h"
#include "tests/core/samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class MomentsTest : public Test {
  Q_OBJECT

  static Moments plainMoments(const Sample& sample) {
    Moments moments{.count = std::ssize(sample.values)};
    std::vector<long double> finite;
    for (const ExactValue& value : sample.values) {
      const long double x = info(sample.dtype).kind == DTypeKind::Complex ? std::abs(value) : value.real();
      moments.zeros += x == 0;
      moments.nans += std::isnan(x);
      moments.infinities += std::isinf(x);
      if (std::isfinite(x)) finite.push_back(x);
    }
    if (finite.empty()) return moments;
    moments.min = std::ranges::min(finite);
    moments.max = std::ranges::max(finite);
    long double sum = 0;
    for (const long double x : finite) sum += x - finite.front();
    moments.mean = finite.front() + sum / finite.size();
    for (const long double x : finite) moments.squaredDeviations += (x - moments.mean) * (x - moments.mean);
    return moments;
  }

  static void checkAgainst(const Moments& actual, const Moments& expected, const Sample& sample) {
    const char* title = sample.title.c_str();
    const long double rangeError = info(sample.dtype).kind == DTypeKind::Complex ? 1e-15 : 0;
    QVERIFY2(actual.count == expected.count && actual.zeros == expected.zeros, title);
    QVERIFY2(actual.nans == expected.nans && actual.infinities == expected.infinities, title);
    QVERIFY2(isWithin(actual.min, expected.min, rangeError) && isWithin(actual.max, expected.max, rangeError), title);
    QVERIFY2(expected.finite() == 0 ? std::isnan(actual.mean)
                                    : std::abs(actual.mean - expected.mean) <= 1e-6L * expected.largestMagnitude(),
             title);
    QVERIFY2(isWithin(actual.standardDeviation(), expected.standardDeviation(), 1e-5), title);
    QVERIFY2(isWithin(actual.l2(), expected.l2(), 1e-6), title);
  }

 private slots:
  void everyByteCodeIsLoadedAsItDecodes() {
    for (const DType dtype : {DType::U8, DType::I8, DType::F8_E4M3, DType::F8_E5M2}) {
      for (int code = 0; code < 256; ++code) {
        Sample sample{fmt::format("{} {:#x}", nameOf(dtype), code), dtype, std::string(64, '\1'),
                      std::vector<ExactValue>(64)};
        sample.bytes[code % 64] = static_cast<char>(code);
        decode(dtype, sample.data(), 64, sample.values.data());
        onEveryInstructionSet(
            [&] { checkAgainst(measureMoments(dtype, sample.data(), 64), plainMoments(sample), sample); });
      }
    }
  }

  void agreeWithLongDoublesOnEveryInstructionSet() {
    for (const int count : {0, 1, 31, 32, 97, 4096, 17'001}) {
      for (const Sample& sample : hardSamples(count, count)) {
        const Moments expected = plainMoments(sample);
        onEveryInstructionSet(
            [&] { checkAgainst(measureMoments(sample.dtype, sample.data(), count), expected, sample); });
      }
    }
  }

  void derivedFiguresFollowTheirDefinitions() {
    Progress progress;
    const Moments moments = statistics(*floats({-4, 0, -0.0F, 3, 1, NAN, -INFINITY, INFINITY}), progress);
    QCOMPARE(moments.finite(), 5);
    QCOMPARE(moments.sparsity(), 0.25);
    QCOMPARE(moments.largestMagnitude(), 4.0);
    QCOMPARE(moments.l2(), std::sqrt(26.0));
    QCOMPARE(moments.standardDeviation(), std::sqrt(26.0 / 5));
  }

  void aLoneValueIsSeenAtEveryPosition() {
    onEveryInstructionSet([] {
      for (int position = 0; position < 200; ++position) {
        std::vector<uint16_t> ones(200, 0x3F80);
        ones[position] = 0xC000;
        const Moments moments = measureMoments(DType::BF16, reinterpret_cast<std::byte*>(ones.data()), 200);
        QVERIFY(moments.min == -2 && moments.max == 1);
        VERIFY_NEAR(moments.mean, 197.0 / 200, 1e-9);
      }
    });
  }

  void aTensorOfManyBatchesIsCoveredOnce() {
    constexpr int64_t kCount = 1500 * 1501;
    Progress progress;
    const TensorPtr tensor = counting({1500, 1501});
    const Moments moments = statistics(*tensor, progress);
    QVERIFY(moments.count == kCount && moments.zeros == 1 && moments.max == kCount - 1);
    QVERIFY(isWithin(moments.mean, (kCount - 1) / 2.0, 1e-6));
    QVERIFY(isWithin(moments.standardDeviation(), std::sqrt((kCount * kCount - 1) / 12.0), 1e-5));
    QCOMPARE(progress.done(), tensor->bytes());
  }

  void aStoppedJobRemembersNothing() {
    Progress progress;
    progress.stop();
    const TensorPtr tensor = counting({100});
    QVERIFY_THROWS_EXCEPTION(Cancelled, statistics(*tensor, progress));
    QVERIFY(!tensor->memo().find<Moments>());
  }
};

WEIGHBRIDGE_TEST(MomentsTest)

}  // namespace weighbridge::test

#include "moments_test.moc"
