#include "core/io/mapping.h"

#include <numeric>

#include "core/analysis/distribution.h"
#include "core/analysis/heatmap.h"
#include "core/analysis/statistics.h"
#include "core/analysis/tensor_difference.h"
#include "core/io/file.h"
#include "core/io/stored_chunks.h"
#include "core/io/views.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class MappingTest : public Test {
  Q_OBJECT

  /// Two whole batches, which are mapped, and a tail, which is read.
  static constexpr int64_t kPeriods = 8403;
  static constexpr int64_t kCount = 250 * kPeriods;
  /// Leaves the elements unaligned.
  static constexpr int64_t kOffset = 4099;

  /// F32 elements that run from `first` to `first` + 249, again and again.
  static TensorPtr sawtoothIn(const Path& path, float first = 0) {
    std::vector<float> period(250);
    std::iota(period.begin(), period.end(), first);
    const std::string bytes = storedBytesOf(*floats(period));
    std::string contents(kOffset, 'x');
    for (int64_t i = 0; i < kPeriods; ++i) contents += bytes;
    return storedTensor(DType::F32, {kPeriods, 250}, std::make_shared<File>(writeFile(path, contents)), kOffset);
  }

 private slots:
  void everyElementOfAFileIsMeasuredOnce() {
    Progress progress;
    const Moments moments = statistics(*sawtoothIn("a"), progress);
    QCOMPARE(progress.done(), 4 * kCount);
    QCOMPARE(moments.count, kCount);
    QCOMPARE(moments.zeros, kPeriods);
    VERIFY_NEAR(moments.mean, 124.5, 1e-4);
    VERIFY_NEAR(moments.standardDeviation(), std::sqrt((250.0 * 250 - 1) / 12), 1e-3);

    const TensorPtr tensor = sawtoothIn("b");
    const Histogram counted = histogram(*tensor, distribution(*tensor, progress), 0, 250, 10, progress);
    QCOMPARE(counted.counts, std::vector<int64_t>(10, 25 * kPeriods));
  }

  void rowsSeenInPlaceKeepTheirPositions() {
    constexpr int64_t kRows = 1100;
    constexpr int64_t kColumns = 2000;
    const std::string contents = std::string(kOffset, 'x') + storedBytesOf(*counting({kRows, kColumns}));
    const TensorPtr matrix =
        storedTensor(DType::F32, {kRows, kColumns}, std::make_shared<File>(writeFile("a", contents)), kOffset);
    Progress progress;
    const Heatmap picture = heatmap(*matrix, {{3, 0}, {kRows - 3, kColumns}}, kRows, 1, Reduction::Maximum, progress);
    QCOMPARE(std::ssize(picture.pixels), kRows - 3);
    for (int64_t row = 3; row < kRows; ++row) QVERIFY(picture.pixels[row - 3] == (row + 1) * kColumns - 1);
  }

  void twoFilesAreReadInStep() {
    Progress progress;
    const TensorPtr a = sawtoothIn("a");
    const TensorPtr b = sawtoothIn("b", 2);
    const TensorPtr turnedTwice = permuted(permuted(b, {1, 0}), {1, 0});
    for (const TensorPtr& other : {b, turnedTwice}) {
      const Difference found = difference(a, other, {}, progress);
      QCOMPARE(found.changed, kCount);
      QVERIFY(found.maxAbs == 2 && found.squaredDistance == 4 * kCount);
    }
    QVERIFY(haveSameBytes(a, sawtoothIn("c"), progress) && !haveSameBytes(a, b, progress));
  }

  void aFileThatShrinksUnderTheReaderIsAnError() {
    for (const int64_t keptBytes : {0, 1 << 20}) {
      Progress progress;
      const TensorPtr a = sawtoothIn("a");
      const TensorPtr b = sawtoothIn("b");
      const auto shrinkAndRead = [&](const StoredChunk& chunk) {
        std::filesystem::resize_file("a", keptBytes);
        measureDifference({DType::F32, chunk.a}, {DType::F32, chunk.b}, chunk.count, {});
      };
      VERIFY_REFUSED("changed on disk", StoredChunks(*a, *b).visitBatch(0, progress, shrinkAndRead));
    }
  }

  void zerosThatStoodInForAFailedPageNeverCount() {
    const TensorPtr tensor = sawtoothIn("a");
    const Mapping mapping(tensor->fileRange().value(), tensor->bytes());
    if (!mapping.data()) QSKIP("Files in this folder are read, not mapped.");
    const auto modified = std::filesystem::last_write_time("a");
    std::filesystem::resize_file("a", 0);
    QVERIFY(mapping.data()[tensor->bytes() - 1] == std::byte{0});
    std::filesystem::resize_file("a", kOffset + tensor->bytes());
    std::filesystem::last_write_time("a", modified);
    VERIFY_REFUSED("Cannot read", mapping.confirm());
  }
};

WEIGHBRIDGE_TEST(MappingTest)

}  // namespace weighbridge::test

#include "mapping_test.moc"
