#include "core/formats/open.h"
#include "core/io/cursor.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class GgufTest : public Test {
  Q_OBJECT

  /// Numbers of one width, one after another.
  template <class Number>
  static std::string packed(std::initializer_list<Number> numbers) {
    std::string bytes;
    for (const Number number : numbers) appendNumber<Number>(bytes, number);
    return bytes;
  }

  static Checkpoint openWithOneValue(const std::string& typeAndValue) {
    return openCheckpoint(writeFile("m.gguf", "GGUF" + packed({3}) + packed<int64_t>({0, 1, 1}) + "k" + typeAndValue));
  }

  static Checkpoint typedWith(std::string_view steps) {
    return edited(openCheckpoint(formatFixture("typed.gguf")), steps);
  }

 private slots:
  void anUneditedFileComesOutByteForByte() {
    for (const char* file : {"typed.gguf", "blocks.gguf"}) {
      exported(openCheckpoint(formatFixture(file)), {file});
      QVERIFY2(readSmallFile(file) == readSmallFile(formatFixture(file)), file);
    }
  }

  void aSplitOrABigEndianFileComesOutAsOneOrdinaryFile() {
    for (const char* source : {"split", "big-endian.gguf"}) {
      const ExportPlan plan = exported(openCheckpoint(formatFixture(source)), {.target = "m.gguf", .replace = true});
      QCOMPARE(codesOf(plan.findings), Names());
      QVERIFY2(readSmallFile("m.gguf") == readSmallFile(formatFixture("whole.gguf")), source);
    }
  }

  void aSplitWithAPartMissingIsNotExported() {
    std::filesystem::copy(formatFixture("split"), "split");
    std::filesystem::rename("split/m-00003-of-00003.gguf", "renamed.gguf");
    for (const char* path : {"split", "split/m-00001-of-00003.gguf", "renamed.gguf"}) {
      QCOMPARE(codesOf(openCheckpoint(path).findings()), Names{"missing_shard"});
      QVERIFY(!planExport(openCheckpoint(path), {"m.gguf"}).refusal().empty());
    }
  }

  void metadataKeepsItsTypesThroughAnEdit() {
    exported(typedWith(R"({"op": "metadata", "set": {"int16": 5, "count": 7, "ids": [1, 2], "rate": 0.5}})"),
             {"m.gguf"});
    const Checkpoint written = openCheckpoint("m.gguf");
    std::map<std::string, std::string> types;
    for (const MetadataEntry& entry : written.metadata()) types[entry.key] = entry.storedType;
    QCOMPARE(Names({types["int16"], types["count"], types["ids"], types["rate"], types["nested"]}),
             Names({"i16", "u32", "array i32", "f32", "array array i32 string"}));
    QCOMPARE(*findValue(written.metadata(), "float32"), 1e-5);
    QCOMPARE(*findValue(written.metadata(), "uint64"), UINT64_MAX);
  }

  void whatLlamaCppWouldRefuseIsNotWritten() {
    const auto refusal = [](const std::string& steps) { return planExport(typedWith(steps), {"m.gguf"}).refusal(); };
    VERIFY_CONTAINS(refusal(R"({"op": "metadata", "set": {"uint8": 256}})"), "cannot hold 256");
    VERIFY_CONTAINS(refusal(R"({"op": "metadata", "set": {"new": {"a": 1}}})"), "no type");
    VERIFY_CONTAINS(refusal(R"({"op": "metadata", "set": {"general.alignment": 24}})"), "power of two");
    VERIFY_CONTAINS(refusal(fmt::format(R"({{"op": "rename", "from": "a", "to": "{:064}"}})", 0)), "63 bytes");
  }

  void otherBlockTypesAreListedWithoutValues() {
    const TensorPtr opaque = openCheckpoint(formatFixture("typed.gguf")).find("opaque")->tensor;
    QCOMPARE(opaque->dtype(), DType::IQ2_XXS);
    VERIFY_REFUSED("not available", valuesOf(*opaque));
  }

  void versionOneHasNarrowCountsAndKeysMayRepeat() {
    const std::string key = packed({1}) + "k" + packed({4});
    std::string file = "GGUF" + packed({1, 1, 2}) + key + packed({5}) + key + packed({6}) + packed({1}) + "w" +
                       packed({2, 2, 1, 0, 0, 0});
    file.resize(96);
    const Checkpoint old = openCheckpoint(writeFile("m.gguf", file + packed({1.5F, 2.5F})));
    QCOMPARE(old.find("w")->tensor->shape(), Shape({1, 2}));
    QCOMPARE(valuesOf(old, "w"), Values({1.5, 2.5}));
    QCOMPARE(codesOf(old.findings()), Names{"metadata_conflict"});
  }

  void offsetsThatLlamaCppRefusesAreReportedAndRepaired() {
    // One F32 element, named "w", which starts 32 bytes into the data.
    std::string file = "GGUF" + packed({3, 1, 0, 0, 0, 1, 0}) + "w" + packed({1, 1, 0, 0, 32, 0});
    file.resize(96);
    const Checkpoint gapped = openCheckpoint(writeFile("m.gguf", file + packed({0x3F800000})));
    QCOMPARE(codesOf(gapped.findings()), Names{"gap"});
    exported(gapped, {"clean.gguf"});
    QCOMPARE(codesOf(openCheckpoint("clean.gguf").findings()), Names());
    QCOMPARE(valuesOf(openCheckpoint("clean.gguf"), "w"), Values{1});
  }

  void impossibleHeadersAreRefused() {
    VERIFY_REFUSED("truncated", openWithOneValue(packed({9, 0, -1, -1})));
    VERIFY_REFUSED("truncated", openWithOneValue(packed({8, -1, -1})));
    VERIFY_REFUSED("version 4", openCheckpoint(writeFile("m.gguf", "GGUF" + packed({4, 0, 0, 0, 0}))));
  }
};

WEIGHBRIDGE_TEST(GgufTest)

}  // namespace weighbridge::test

#include "gguf_test.moc"
