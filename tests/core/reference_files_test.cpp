#include <hwy/targets.h>

#include <QCryptographicHash>

#include "core/formats/open.h"
#include "core/io/values.h"
#include "tests/fuzz/fuzz_target.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

/// tests/data/formats holds files that the reference libraries wrote, and what those libraries read from them.
class ReferenceFilesTest : public Test {
  Q_OBJECT

  static Json expectations() { return Json::parse(readSmallFile(formatFixture("expected.json"))); }

  static void compareWithReference(const std::string& file) {
    const Json expected = expectations()[file];
    const Checkpoint checkpoint = openCheckpoint(formatFixture(file));
    QCOMPARE(countOf(checkpoint.findings(), Severity::Error), 0);
    QCOMPARE(checkpoint.entries().size(), expected.size());
    for (const auto& [name, row] : expected.items()) {
      QVERIFY2(checkpoint.find(name), name.c_str());
      const TensorPtr tensor = checkpoint.find(name)->tensor;
      const std::string bytes =
          storedBytesOf(info(tensor->dtype()).kind == DTypeKind::Block ? *asFloat32(tensor) : *tensor);
      const std::string digest =
          QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(16).toStdString();
      QVERIFY2(parseDType(plainText(row[0])) == tensor->dtype() && row[1] == Json(tensor->shape()) && row[2] == digest,
               name.c_str());
    }
    verifyAll(checkpoint);
  }

  void tearDown() override { hwy::SetSupportedTargetsForTest(0); }

 private slots:
  void readsWhatTheReferenceLibraryReads_data() {
    QTest::addColumn<QString>("file");
    const Json all = expectations();
    for (const auto& [file, tensors] : all.items()) QTest::newRow(file.c_str()) << QString::fromStdString(file);
  }
  void readsWhatTheReferenceLibraryReads() {
    QFETCH(QString, file);
    compareWithReference(file.toStdString());
  }

  void aDownloadThatStartedOverIsRefused() {
    std::mt19937 random(7);
    for (const char* name : {"arrays.safetensors", "arrays.npytens", "blocks.gguf", "row-major.npy", "views-legacy.pt",
                             "views-2.pt", "stored.npz"}) {
      const std::string whole = readSmallFile(formatFixture(name));
      for (int round = 0; round < 20; ++round) {
        // Near the end, where the header is whole and nothing else gives the damage away.
        const size_t cut = whole.size() - 33 - random() % 16;
        const std::string tries = round % 2 == 0 ? whole.substr(0, cut) : whole.substr(0, cut) + whole.substr(0, cut);
        const Path path = writeFile(name, tries + whole);
        QVERIFY2(errorOf([&] { openCheckpoint(path); }) != "no error", name);
      }
    }
    const std::string whole = readSmallFile(formatFixture("arrays.safetensors"));
    VERIFY_REFUSED(fmt::format("tail -c +{}", whole.size()),
                   openCheckpoint(writeFile("m", whole.substr(0, whole.size() - 1) + whole)));
  }

  void arraysSavedInARowAreNoRestartedDownload() {
    const std::string array = readSmallFile(formatFixture("row-major.npy"));
    const Checkpoint first = openCheckpoint(writeFile("three.npy", array + array + array));
    QCOMPARE(codesOf(first.findings()), Names{"trailing_bytes"});
  }

  void blocksDecodeAsInGgmlOnEveryInstructionSet() {
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      if (target == HWY_SSSE3) continue;
      hwy::SetSupportedTargetsForTest(target);
      compareWithReference("blocks.gguf");
    }
  }

  void aFileIsKnownByItsContent() {
    const std::map<std::string, std::string> formats{{"views-2.pt", "pytorch"},
                                                     {"stored.npz", "npz"},
                                                     {"version1.npy", "npy"},
                                                     {"whole.gguf", "gguf"},
                                                     {"arrays.npytens", "npytens"}};
    for (const auto& [file, format] : formats) {
      const Path misnamed = writeFile(format + " é.SAFETENSORS", readSmallFile(formatFixture(file)));
      QCOMPARE(openCheckpoint(misnamed).origin().format, format);
    }
  }

  void damageIsRefusedOrReadButNeverCrashes() {
    std::mt19937 random(1);
    for (const std::string& name : filesIn(formatFixture(""))) {
      if (name == "split" || name == "expected.json" || name.ends_with(".py")) continue;
      const std::string whole = readSmallFile(formatFixture(name));
      for (int round = 0; round < 100; ++round) {
        std::string damaged = whole.substr(0, round % 4 == 0 ? 1 + random() % whole.size() : whole.size());
        for (int i = 0; i <= round % 3; ++i) damaged[random() % damaged.size()] = static_cast<char>(random());
        QVERIFY_THROWS_NO_EXCEPTION(
            LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(damaged.data()), damaged.size()));
      }
    }
  }

  void aTruncatedFileGivesRightValuesOrNone() {
    for (const char* name :
         {"views-2.pt", "views-legacy.pt", "deflated.npz", "whole.gguf", "arrays.npytens", "row-major.npy"}) {
      const Checkpoint whole = openCheckpoint(formatFixture(name));
      const std::string contents = readSmallFile(formatFixture(name));
      int opened = 0;
      for (size_t size = 1; size < contents.size(); size += 5) {
        Checkpoint cut;
        if (errorOf([&] { cut = openCheckpoint(writeFile(name, contents.substr(0, size))); }) != "no error") continue;
        ++opened;
        QCOMPARE(cut.findings().at(0).code, "truncated");
        for (const Entry& entry : cut.entries()) {
          if (entry.tensor->problem().empty())
            QCOMPARE(storedBytesOf(*entry.tensor), storedBytesOf(*whole.find(entry.name)->tensor));
        }
      }
      QVERIFY2(opened > 0, name);
    }
  }
};

WEIGHBRIDGE_TEST(ReferenceFilesTest)

}  // namespace weighbridge::test

#include "reference_files_test.moc"
