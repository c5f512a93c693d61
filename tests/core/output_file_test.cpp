#include "core/io/output_file.h"

#include <thread>

#include "core/io/views.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class OutputFileTest : public Test {
  Q_OBJECT

 private slots:
  void bytesHeldBackForAnotherWriterLandInTheirPlace() {
    const TensorPtr rows = counting({300, 9001});
    // Its tiles end inside a row, so its writes do not follow each other.
    const TensorPtr tiles = permuted(permuted(rows, {1, 0}), {1, 0});
    const std::string expected = storedBytesOf(*rows);
    for (const TensorPtr& tensor : {rows, tiles}) {
      const auto file = OutputFile::temporary();
      {
        const std::jthread rival([&](const std::stop_token& stop) {
          const std::string filler(1 << 20, 'x');
          while (!stop.stop_requested()) file->write(7 + rows->bytes(), filler);
        });
        Progress progress;
        file->write(7, tensor, progress);
      }
      QVERIFY(file->readString(7, rows->bytes()) == expected);
    }
  }
};

WEIGHBRIDGE_TEST(OutputFileTest)

}  // namespace weighbridge::test

#include "output_file_test.moc"
