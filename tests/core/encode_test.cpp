#include "core/kernels/encode.h"

#include <hwy/targets.h>

#include <cmath>

#include "core/kernels/decode.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class EncodeTest : public Test {
  Q_OBJECT

  static constexpr std::array kNarrowTypes{DType::BF16,    DType::F16,         DType::F8_E4M3,
                                           DType::F8_E5M2, DType::F8_E4M3FNUZ, DType::F8_E5M2FNUZ};

  /// The finite values from zero up. Their position is their code.
  static std::vector<double> ladderOf(DType dtype) {
    std::vector<double> ladder;
    for (uint32_t code = 0; code < (bytesOf(dtype, 1) == 1 ? 128U : 32768U); ++code) {
      double value = 0;
      decode(dtype, reinterpret_cast<const std::byte*>(&code), 1, &value);
      if (std::isfinite(value)) ladder.push_back(value);
    }
    return ladder;
  }

  template <class Number>
  static std::vector<double> rounded(DType dtype, const std::vector<Number>& values, int64_t* overflows = nullptr) {
    std::vector<std::byte> codes(bytesOf(dtype, std::ssize(values)));
    const int64_t count = encode(dtype, values.data(), std::ssize(values), codes.data());
    if (overflows) *overflows = count;
    std::vector<double> result(values.size());
    decode(dtype, codes.data(), std::ssize(values), result.data());
    return result;
  }

  /// Every value, every midpoint, and the nearest Number on either side of each midpoint.
  template <class Number>
  static bool roundsToNearestEven(DType dtype) {
    const std::vector<double> ladder = ladderOf(dtype);
    std::vector<Number> values;
    std::vector<double> expected;
    for (size_t i = 0; i + 1 < ladder.size(); ++i) {
      for (const double sign : {1, -1}) {
        const double low = sign * ladder[i];
        const double high = sign * ladder[i + 1];
        const auto middle = static_cast<Number>((low + high) / 2);
        values.insert(values.end(),
                      {Number(low), std::nextafter(middle, Number(low)), middle, std::nextafter(middle, Number(high))});
        expected.insert(expected.end(), {low, low, i % 2 == 0 ? low : high, high});
      }
    }
    if (rounded(dtype, values) != expected) return false;
    // Values out of range send their neighbours down another path.
    values.insert(values.begin(), std::numeric_limits<Number>::max());
    expected.insert(expected.begin(), ladder.back());
    return rounded(dtype, values) == expected;
  }

  void tearDown() override { hwy::SetSupportedTargetsForTest(0); }

 private slots:
  void roundsToNearestEvenOnEveryInstructionSet() {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      for (const DType dtype : kNarrowTypes) QVERIFY2(roundsToNearestEven<float>(dtype), nameOf(dtype).data());
    }
  }

  void doublesAreRoundedOnce() {
    for (const DType dtype : kNarrowTypes) QVERIFY2(roundsToNearestEven<double>(dtype), nameOf(dtype).data());
  }

  void onlyWhatRoundsPastTheLargestValueOverflows() {
    int64_t overflows = 0;
    std::vector<float> values(64);
    std::ranges::copy(std::vector<float>{65519.99F, 65520, -1e30F, INFINITY, NAN}, values.begin());
    const std::vector<double> halves = rounded(DType::F16, values, &overflows);
    QCOMPARE(overflows, 2);
    QCOMPARE(std::vector(halves.begin(), halves.begin() + 4), (std::vector<double>{65504, 65504, -65504, INFINITY}));
    QVERIFY(std::isnan(halves[4]));
    QCOMPARE(rounded<float>(DType::F8_E4M3, {464, 465, -INFINITY}, &overflows), (std::vector<double>{448, 448, -448}));
    QCOMPARE(overflows, 2);
    for (const DType dtype : {DType::F32, DType::BF16}) {
      QCOMPARE(rounded<double>(dtype, {1e300, -INFINITY}, &overflows),
               (std::vector<double>{largestValue(dtype), -INFINITY}));
      QCOMPARE(overflows, 1);
    }
  }
};

WEIGHBRIDGE_TEST(EncodeTest)

}  // namespace weighbridge::test

#include "encode_test.moc"
