#include "core/io/views.h"

#include <numeric>
#include <random>

#include "core/io/chunks.h"
#include "tests/core/samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class ViewsTest : public Test {
  Q_OBJECT

  int64_t below(int64_t limit) { return static_cast<int64_t>(random_() % limit); }

  Shape anyShape() {
    Shape shape(below(5));
    for (int64_t& size : shape) size = 1 + below(shape.size() < 3 ? 70 : 9);
    return shape;
  }

  Box anyBox(const Shape& shape) {
    Box box = Box::whole(shape);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (below(3) == 0) continue;
      box.start[axis] = below(shape[axis]);
      box.extent[axis] = 1 + below(shape[axis] - box.start[axis]);
    }
    return box;
  }

  std::string anyBytes(int64_t count) {
    std::string bytes(count, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random_());
    return bytes;
  }

  DType anyType() { return std::array{DType::U8, DType::BF16, DType::F32, DType::I64, DType::C128}[below(5)]; }

  /// One element at a time.
  static std::string gathered(std::string_view bytes, DType dtype, const Shape& strides, const Box& box) {
    std::string result;
    for (int64_t i = 0, count = box.count(); i < count; ++i) {
      const Shape index = unravel(i, box.extent);
      int64_t position = 0;
      for (size_t axis = 0; axis < index.size(); ++axis) position += (box.start[axis] + index[axis]) * strides[axis];
      result += bytes.substr(bytesOf(dtype, position), bytesOf(dtype, 1));
    }
    return result;
  }

  void checkReads(const Tensor& tensor, const std::string& expected) {
    QVERIFY2(storedBytesOf(tensor) == expected, formatShape(tensor.shape()).c_str());
    const DType dtype = tensor.dtype();
    const Box box = anyBox(tensor.shape());
    std::string part(bytesOf(dtype, box.count()), '\0');
    tensor.read(box, reinterpret_cast<std::byte*>(part.data()));
    QVERIFY(part == gathered(expected, dtype, rowMajorStrides(tensor.shape()), box));
    const Box range = anyBox({tensor.count()});
    part.resize(bytesOf(dtype, range.count()));
    tensor.readRange(range.start[0], range.count(), reinterpret_cast<std::byte*>(part.data()));
    QVERIFY(part == expected.substr(bytesOf(dtype, range.start[0]), part.size()));
  }

  void setUp() override { random_.seed(7); }

  std::mt19937 random_;

 private slots:
  void indicesAreRowMajor() {
    QCOMPARE(rowMajorStrides({2, 3, 4}, 2), (Shape{24, 8, 2}));
    QCOMPARE(unravel(21, {2, 3, 4}), (Shape{1, 2, 1}));
    QCOMPARE(elementCount({}), 1);
  }

  void impossibleShapesAreRefused() {
    for (const Shape& shape : {Shape{-1}, Shape{1LL << 32, 1LL << 32}, Shape(kMaxRank + 1, 1)}) {
      QVERIFY_THROWS_EXCEPTION(Error, checkedElementCount(shape));
    }
  }

  void chunksCoverEveryElementOnce() {
    for (int round = 0; round < 100; ++round) {
      const Shape shape = anyShape();
      const ChunkPlan plan(shape, anyBox(shape).extent, 50'000'001);
      std::vector<int> visits(elementCount(shape));
      Progress progress;
      forEachChunk(plan, progress, [&](const Box& box) {
        forEachRun(box, shape, [&](int64_t first, int64_t /*position*/, int64_t length) {
          for (int& count : std::span(visits).subspan(first, length)) ++count;
        });
      });
      QCOMPARE(std::ranges::count(visits, 1), elementCount(shape));
      QCOMPARE(progress.done(), 50'000'001);
    }
  }

  void stridedTensorsReadWhatTheirStridesSay() {
    for (int round = 0; round < 200; ++round) {
      const DType dtype = anyType();
      const Shape shape = anyShape();
      Shape strides(shape.size());
      int64_t last = 0;
      for (size_t axis = 0; axis < shape.size(); ++axis) {
        strides[axis] = std::array<int64_t, 6>{0, 1, 2, 9, 70, 600}[below(6)];
        last += (shape[axis] - 1) * strides[axis];
      }
      const std::string bytes = anyBytes(bytesOf(dtype, last + 1));
      checkReads(*stridedTensor(dtype, shape, strides, bytesInMemory("pad" + bytes), 3),
                 gathered(bytes, dtype, strides, Box::whole(shape)));
    }
  }

  void viewsOfViewsKeepEveryBit() {
    for (int round = 0; round < 200; ++round) {
      const DType dtype = anyType();
      const Shape shape = anyShape();
      std::string expected = anyBytes(bytesOf(dtype, elementCount(shape)));
      TensorPtr tensor = storedTensor(dtype, shape, bytesInMemory(expected), 0);
      for (int depth = 0; depth < 3; ++depth) {
        const Shape strides = rowMajorStrides(tensor->shape());
        std::vector<int> axes(tensor->rank());
        std::iota(axes.begin(), axes.end(), 0);
        std::ranges::shuffle(axes, random_);
        if (const int64_t kind = below(3); kind == 0) {
          tensor = permuted(tensor, axes);
          expected = gathered(expected, dtype, permute(strides, axes), Box::whole(tensor->shape()));
        } else if (kind == 1) {
          const Box box = anyBox(tensor->shape());
          tensor = sliced(tensor, box);
          expected = gathered(expected, dtype, strides, box);
        } else {
          tensor = reshaped(tensor, permute(tensor->shape(), axes));
        }
      }
      checkReads(*tensor, expected);
    }
  }

  void transposesAreRightOnEveryInstructionSet() {
    for (const DType dtype : {DType::U8, DType::BF16, DType::F32, DType::I64}) {
      const std::string bytes = anyBytes(bytesOf(dtype, 131 * 150));
      const std::string expected = gathered(bytes, dtype, {1, 150}, Box::whole({150, 131}));
      const TensorPtr tensor = permuted(storedTensor(dtype, {131, 150}, bytesInMemory(bytes), 0), {1, 0});
      onEveryInstructionSet([&] { checkReads(*tensor, expected); });
    }
  }

  void aTransposeOfSeveralStripsIsRight() {
    const TensorPtr tensor = counting({333, 5, 101});
    checkReads(*permuted(tensor, {2, 0, 1}),
               gathered(storedBytesOf(*tensor), DType::F32, {1, 505, 101}, Box::whole({101, 333, 5})));
  }

  void theStoredOrderLiesUnderRearrangementsButNotUnderSlices() {
    const TensorPtr part = sliced(counting({4, 6}), {{0, 0}, {2, 6}});
    QCOMPARE(&inStoredOrder(*reshaped(permuted(part, {1, 0}), {12})), part.get());
  }

  void blocksAreNeverCut() {
    const TensorPtr blocks = storedTensor(DType::Q8_0, {2, 64}, bytesInMemory(anyBytes(4 * 34)), 0);
    VERIFY_REFUSED("Q8_0", permuted(blocks, {1, 0}));
    VERIFY_REFUSED("blocks of 32", sliced(blocks, {{0, 16}, {2, 32}}));
    QCOMPARE(storedBytesOf(*sliced(blocks, {{1, 32}, {1, 32}})), storedBytesOf(*blocks).substr(3 * 34));
  }
};

WEIGHBRIDGE_TEST(ViewsTest)

}  // namespace weighbridge::test

#include "views_test.moc"
