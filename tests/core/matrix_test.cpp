#include "core/analysis/matrix.h"

#include "core/analysis/elements.h"
#include "core/analysis/heatmap.h"
#include "core/analysis/matrix_profile.h"
#include "core/analysis/spectrum.h"
#include "core/io/views.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class MatrixTest : public Test {
  Q_OBJECT

  static Heatmap picture(const TensorPtr& matrix, int height, int width, Reduction mode = Reduction::LargestMagnitude) {
    Progress progress;
    return heatmap(*matrix, Box::whole(matrix->shape()), height, width, mode, progress);
  }

  static double reduceByHand(const Values& values, Reduction mode) {
    const auto count = static_cast<double>(values.size());
    if (mode == Reduction::Minimum) return std::ranges::min(values);
    if (mode == Reduction::Maximum) return std::ranges::max(values);
    if (mode == Reduction::Mean) return std::accumulate(values.begin(), values.end(), 0.0) / count;
    if (mode == Reduction::NonZeroShare) return 1 - static_cast<double>(std::ranges::count(values, 0.0)) / count;
    return std::ranges::max(values, {}, [](double value) { return std::abs(value); });
  }

  /// Two reflections of a diagonal matrix, which keep its singular values.
  static TensorPtr withSingularValues(int64_t rows, int64_t columns, const std::function<double(int64_t)>& valueAt) {
    const Values u = valuesOf(*noise({rows}, 1));
    const Values v = valuesOf(*noise({columns}, 2));
    const double uu = std::inner_product(u.begin(), u.end(), u.begin(), 0.0);
    const double vv = std::inner_product(v.begin(), v.end(), v.begin(), 0.0);
    Values diagonal(std::max(rows, columns));
    for (int64_t i = 0; i < std::min(rows, columns); ++i) diagonal[i] = valueAt(i);
    Values a(rows * columns);
    for (int64_t i = 0; i < rows; ++i) {
      double* row = &a[i * columns];
      for (int64_t j = 0; j < std::min(rows, columns); ++j) row[j] = ((i == j) - 2 * u[i] * u[j] / uu) * diagonal[j];
      const double along = std::inner_product(v.begin(), v.end(), row, 0.0);
      for (int64_t j = 0; j < columns; ++j) row[j] -= 2 * along * v[j] / vv;
    }
    return tensorOf(DType::F64, a, Shape{rows, columns});
  }

 private slots:
  void aConvolutionOpensWithAllItsKernels() {
    const Shape shape{5, 3, 2, 4};
    const Plane plane = Plane::defaultFor(shape);
    const TensorPtr matrix = matrixOf(counting(shape), plane);
    QCOMPARE(matrix->shape(), (Shape{5, 24}));
    const Values values = valuesOf(*matrix);
    for (int64_t i = 0; i < 120; ++i) {
      const Shape index{i / 24, i / 8 % 3, i / 4 % 2, i % 4};
      QCOMPARE(plane.indexOf(plane.rowOf(index), plane.columnOf(index)), index);
      QCOMPARE(values[plane.rowOf(index) * 24 + plane.columnOf(index)], i);
      QVERIFY(plane.through(index) == plane);
    }
  }

  void anyTwoAxesMakeAMatrix() {
    const TensorPtr tensor = counting({2, 3, 4});
    QCOMPARE(valuesOf(*matrixOf(tensor, {0, 1, {0, 0, 2}})), (Values{2, 6, 10, 14, 18, 22}));
    QCOMPARE(valuesOf(*matrixOf(tensor, {2, 0, {0, 1, 0}})), (Values{4, 16, 5, 17, 6, 18, 7, 19}));
    QCOMPARE(Plane::defaultFor({8, 64, 32}), (Plane{1, 2, {0, 0, 0}}));
    QCOMPARE(matrixOf(counting({5}), Plane::defaultFor({5}))->shape(), (Shape{1, 5}));
    QCOMPARE(valuesOf(*matrixOf(floats({7}, Shape{}), Plane::defaultFor({}))), Values{7});
    QCOMPARE(flattenedToMatrix(counting({1, 5, 2, 3}))->shape(), (Shape{5, 6}));
  }

  void everyPixelStandsForAllItsElements() {
    std::mt19937 random(4);
    const auto upTo = [&](int64_t most) { return static_cast<int64_t>(random() % most) + 1; };
    for (int round = 0; round < 40; ++round) {
      const Shape shape = round % 8 == 0 ? Shape{3, 40'000} : Shape{upTo(150), upTo(600)};
      Values values = valuesOf(*noise(shape, round));
      for (double& value : values) value = random() % 3 == 0 ? 0 : value;
      TensorPtr matrix = tensorOf(DType::F64, values, shape);
      if (round % 2) matrix = floats({values.begin(), values.end()}, shape);
      if (round % 3 == 0) matrix = permuted(permuted(matrix, {1, 0}), {1, 0});
      const Shape start{upTo(shape[0]) - 1, upTo(shape[1] / 2 + 1) - 1};
      const Box box{start, {upTo(shape[0] - start[0]), shape[1] - start[1]}};
      const auto mode = static_cast<Reduction>(round % 5);
      Progress progress;
      const Heatmap found = heatmap(*matrix, box, upTo(40), upTo(90), mode, progress);
      std::vector<Values> under(found.pixels.size());
      for (int64_t i = 0; i < box.count(); ++i) {
        const int64_t row = i / box.extent[1];
        const int64_t column = i % box.extent[1];
        under[row * found.rows.pixels / box.extent[0] * found.columns.pixels +
              column * found.columns.pixels / box.extent[1]]
            .push_back(values[(start[0] + row) * shape[1] + start[1] + column]);
      }
      for (size_t i = 0; i < under.size(); ++i) VERIFY_NEAR(found.pixels[i], reduceByHand(under[i], mode), 1e-12);
    }
  }

  void oneTinyValueSetsItsPixelAndTheColourRange() {
    std::vector<uint16_t> codes(3000 * 2000);
    codes[1234 * 2000 + 1777] = 0x8080;
    const Heatmap found = picture(tensorOf(DType::BF16, codes, Shape{3000, 2000}), 30, 20);
    QCOMPARE(found.at(12, 17), -0x1p-126);
    QCOMPARE(std::ranges::count(found.pixels, 0.0), 599);
    QCOMPARE(found.fittingMagnitude(), 0x1p-126);
  }

  void blocksAreCutAndTransposedAsValues() {
    // Q8_0 is an F16 scale, here 0.5, and 32 signed bytes.
    std::vector<int8_t> bytes;
    for (int block = 0; block < 4; ++block) {
      bytes.insert(bytes.end(), {0x00, 0x38});
      for (int i = 0; i < 32; ++i) bytes.push_back(static_cast<int8_t>(32 * block + i));
    }
    const TensorPtr matrix = tensorOf(DType::Q8_0, bytes, Shape{2, 64});
    Progress progress;
    QCOMPARE(heatmap(*matrix, {{0, 30}, {2, 4}}, 1, 2, Reduction::LargestMagnitude, progress).pixels,
             (Values{47.5, 48.5}));
    QCOMPARE(picture(matrixOf(matrix, {1, 0, {0, 0}}), 1, 2).pixels, (Values{31.5, 63.5}));
    QCOMPARE(locateLargest(*matrix, {{0, 3}, {2, 40}}, progress), (Shape{1, 42}));
  }

  void nanAndThenInfinityWinThePixel() {
    for (int mode = 0; mode < 5; ++mode) {
      const Heatmap found =
          picture(floats({INFINITY, NAN, 3e38F, -INFINITY}, Shape{1, 4}), 1, 2, static_cast<Reduction>(mode));
      QVERIFY(std::isnan(found.pixels[0]));
      QCOMPARE(found.pixels[1], -HUGE_VAL);
    }
  }

  void profileGivesNormsAndSparsity() {
    Progress progress;
    const TensorPtr matrix = floats({3, 0, 4, 0, 0, 0, 0, 0, 0.5, NAN, 3, 0}, Shape{3, 4});
    const MatrixProfile found = matrixProfile(*matrix, 0.5, progress);
    QCOMPARE(found.rows.norms, (Values{5, 0, std::sqrt(9.25)}));
    QCOMPARE(found.columns.norms, (Values{std::sqrt(9.25), 0, 5, 0}));
    QCOMPARE(found.rows.dead(), Shape{1});
    QCOMPARE(found.columns.dead(), Shape{3});
    QCOMPARE((Shape{found.zeros, found.nearZeros, found.groups, found.sparseGroups}), (Shape{7, 8, 3, 2}));
  }

  void profileAddsUpAcrossTiles() {
    std::vector<float> values(70 * 20'000);
    for (size_t i = 0; i < values.size(); i += 2) values[i] = 2;
    Progress progress;
    const MatrixProfile found = matrixProfile(*floats(values, Shape{70, 20'000}), 0, progress);
    QCOMPARE(found.rows.norms, Values(70, 200));
    QCOMPARE(found.columns.dead().size(), 10'000U);
    QCOMPARE(found.sparseGroups, 70 * 5000);
  }

  void searchGoesInRowMajorOrderWhateverTheLayout() {
    std::vector<float> values(900 * 1500);
    values[800 * 1500 + 2] = values[3 * 1500 + 1400] = NAN;
    values[5 * 1500 + 7] = INFINITY;
    const TensorPtr tensor = permuted(floats(values, Shape{900, 1500}), {1, 0});
    Progress progress;
    QCOMPARE(findNonFinite(*tensor, NonFinite::NaN, {}, progress), (Shape{2, 800}));
    QCOMPARE(findNonFinite(*tensor, NonFinite::NaN, Shape{2, 800}, progress), (Shape{1400, 3}));
    QCOMPARE(findNonFinite(*tensor, NonFinite::Either, Shape{2, 800}, progress), (Shape{7, 5}));
    QVERIFY(!findNonFinite(*tensor, NonFinite::Either, Shape{1400, 3}, progress));
  }

  void slicesReadAsInNumPy() {
    const Slice slice = parseSlice("-1, 2:99", {4, 5, 6});
    QCOMPARE(slice.box.start, (Shape{3, 2, 0}));
    QCOMPARE(slice.shape, (Shape{3, 6}));
    QCOMPARE(parseIndex("[1, 2]", {3, 3}), (Shape{1, 2}));
    VERIFY_REFUSED("without a step", parseSlice("0:4:2", {4}));
    VERIFY_REFUSED("more axes", parseSlice("0,0", {4}));
    VERIFY_REFUSED("outside axis 1", parseIndex("0,3", {3, 3}));
    VERIFY_REFUSED("2 numbers", parseIndex("1", {3, 3}));
  }

  void spectrumIsRightHoweverSlowlyItDecays() {
    const std::vector<std::function<double(int64_t)>> decays{
        [](int64_t i) { return 1 - 0.0008 * static_cast<double>(i); },
        [](int64_t i) { return std::pow(0.6, i); },
        [](int64_t i) { return i < 19 ? 2 : 1.9 - 0.001 * static_cast<double>(i); },
        [](int64_t i) { return i < 3 ? 1e200 : 0; },
        [](int64_t /*i*/) { return 1; },
    };
    for (const Shape& shape : {Shape{700, 450}, Shape{420, 1400}, Shape{37, 30}}) {
      for (const auto& valueAt : decays) {
        Progress progress;
        const Spectrum found = spectrum(withSingularValues(shape[0], shape[1], valueAt), 20, progress);
        QCOMPARE(found.singularValues.size(), 20U);
        for (int i = 0; i < 20; ++i) {
          VERIFY_NEAR(found.singularValues[i], valueAt(i), 1e-3 * valueAt(i) + 1e-7 * valueAt(0));
        }
      }
    }
  }

  void spectrumHandlesTheEdges() {
    Progress progress;
    const Spectrum found = spectrum(floats({0, 3, 4, 0}, Shape{2, 2}), 9, progress);
    QCOMPARE(found.singularValues, (Values{4, 3}));
    VERIFY_NEAR(found.stableRank(), 25.0 / 16, 1e-6);
    QCOMPARE(spectrum(floats({0, 0}, Shape{1, 2}), 9, progress).singularValues, Values{0});
    VERIFY_REFUSED("not finite", spectrum(floats({NAN, 1}, Shape{1, 2}), 1, progress));
    VERIFY_REFUSED("two axes", spectrum(floats({1}), 1, progress));
  }
};

WEIGHBRIDGE_TEST(MatrixTest)

}  // namespace weighbridge::test

#include "matrix_test.moc"
