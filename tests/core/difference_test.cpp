#include "core/kernels/difference.h"

#include "core/analysis/tensor_difference.h"
#include "core/io/views.h"
#include "tests/core/samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class DifferenceTest : public Test {
  Q_OBJECT

  static Difference plainDifference(const Sample& a, const Sample& b, Tolerance tolerance) {
    Difference result{.count = std::ssize(a.values)};
    const auto isFinite = [](ExactValue z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); };
    for (size_t i = 0; i < a.values.size(); ++i) {
      const ExactValue x = a.values[i];
      const ExactValue y = b.values[i];
      if (isFinite(x) && isFinite(y)) {
        result.changed += std::abs(y - x) > tolerance.absolute + tolerance.relative * std::abs(y);
        result.maxAbs = std::max(result.maxAbs, std::abs(y - x));
        result.squaresA += std::norm(x);
        result.squaresB += std::norm(y);
        result.product += (x * std::conj(y)).real();
        result.squaredDistance += std::norm(y - x);
      } else {
        result.changed += !isWithin(x.real(), y.real(), 0) || !isWithin(x.imag(), y.imag(), 0);
        result.turnedNonFinite += isFinite(x);
        result.turnedFinite += isFinite(y);
      }
    }
    return result;
  }

  static void checkPair(const Sample& a, const Sample& b, Tolerance tolerance = {}) {
    const Difference expected = plainDifference(a, b, tolerance);
    const long double cosine = expected.product / std::sqrt(expected.squaresA) / std::sqrt(expected.squaresB);
    const std::string title = a.title + " against " + b.title;
    onEveryInstructionSet([&] {
      const Difference actual = measureDifference({a.dtype, a.data()}, {b.dtype, b.data()}, expected.count, tolerance);
      QVERIFY2(actual.count == expected.count && actual.changed == expected.changed, title.c_str());
      QVERIFY2(actual.turnedNonFinite == expected.turnedNonFinite, title.c_str());
      QVERIFY2(actual.turnedFinite == expected.turnedFinite, title.c_str());
      QVERIFY2(isWithin(actual.maxAbs, expected.maxAbs, 1e-7), title.c_str());
      QVERIFY2(isWithin(actual.l2(), expected.l2(), 1e-6), title.c_str());
      QVERIFY2(isWithin(actual.relativeL2(), expected.relativeL2(), 2e-6), title.c_str());
      QVERIFY2(isWithin(actual.cosine() + 2, cosine + 2, 1e-6), title.c_str());
    });
  }

  /// A with every seventh element of B.
  static Sample mixed(Sample a, const Sample& b) {
    const int64_t width = bytesOf(a.dtype, 1);
    for (size_t i = 3; i < a.values.size(); i += 7) {
      a.values[i] = b.values[i];
      a.bytes.replace(i * width, width, b.bytes, i * width, width);
    }
    return a;
  }

  static Difference between(const TensorPtr& a, const TensorPtr& b, Tolerance tolerance = {}) {
    Progress progress;
    return difference(a, b, tolerance, progress);
  }

 private slots:
  void agreesWithLongDoublesOnEveryInstructionSet() {
    for (const int count : {0, 1, 32, 97, 8259}) {
      const std::vector<Sample> a = hardSamples(count, 1);
      const std::vector<Sample> b = hardSamples(count, 2);
      for (size_t i = 0; i < a.size(); ++i) {
        checkPair(a[i], a[i]);
        checkPair(a[i], mixed(a[i], b[i]));
        checkPair(a[i], b[i], {0.013, 0.37});
      }
    }
  }

  void anyTwoTypesCanBeCompared() {
    const std::vector<Sample> samples = hardSamples(65, 3);
    for (const Sample& a : samples) {
      for (const Sample& b : samples) checkPair(a, b);
    }
  }

  void largeIntegersCompareExactly() {
    const Difference result = between(tensorOf<int64_t>(DType::I64, {INT64_MAX, INT64_MIN, -1}),
                                      tensorOf<int64_t>(DType::I64, {INT64_MAX - 1, INT64_MIN, -1}));
    QVERIFY(result.changed == 1 && result.maxAbs == 1);
    QCOMPARE(between(tensorOf<int64_t>(DType::I64, {(1LL << 53) + 1}), floats({0x1p53F})).changed, 1);
  }

  void aDifferenceOnTheLimitIsNoChange() {
    const TensorPtr ones = floats(std::vector<float>(64, 1));
    const TensorPtr twos = floats(std::vector<float>(64, 2));
    QCOMPARE(between(ones, twos, {1, 0}).changed, 0);
    QCOMPARE(between(ones, twos, {1 - 1e-12, 0}).changed, 64);
    QCOMPARE(between(ones, twos, {0, 0.5}).changed, 0);
    QCOMPARE(between(twos, ones, {0, 0.5}).changed, 64);
  }

  void theSmallestChangeIsSeenAmongOrdinaryValues() {
    std::vector<float> values(64, 1);
    values[9] = 0;
    const TensorPtr before = floats(values);
    values[9] = std::numeric_limits<float>::denorm_min();
    const Difference result = between(before, floats(values));
    QVERIFY(result.changed == 1 && result.l2() == values[9]);
  }

  void nonFiniteValuesEqualOnlyTheirOwnKind() {
    const Difference result = between(floats({NAN, INFINITY, INFINITY, NAN, 1, 0, 3}),
                                      floats({NAN, INFINITY, -INFINITY, 1, NAN, -0.0F, 3}), {1e30, 1});
    QVERIFY(result.changed == 3 && result.turnedNonFinite == 1 && result.l2() == 0);
  }

  void viewsAreComparedByPosition() {
    const TensorPtr matrix = counting({300, 300});
    const TensorPtr transposed = permuted(matrix, {1, 0});
    const Difference result = between(matrix, transposed);
    QVERIFY(result.changed == 300 * 299 && result.maxAbs == 299 * 299);
    Progress progress;
    QVERIFY(!haveSameBytes(matrix, transposed, progress));
    QVERIFY(haveSameBytes(matrix, permuted(transposed, {1, 0}), progress));
  }
};

WEIGHBRIDGE_TEST(DifferenceTest)

}  // namespace weighbridge::test

#include "difference_test.moc"
