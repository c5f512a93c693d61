#include <fstream>

#include "core/formats/numpy/npy.h"
#include "core/formats/open.h"
#include "core/formats/zip/zip_writer.h"
#include "core/io/views.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class ConversionTest : public Test {
  Q_OBJECT

  static Checkpoint through(const Checkpoint& checkpoint, const Path& target) {
    exported(checkpoint, {.target = target, .replace = true});
    return openCheckpoint(target);
  }

  static void compareTensors(const Checkpoint& actual, const Checkpoint& expected) {
    QCOMPARE(namesOf(actual), namesOf(expected));
    for (const Entry& entry : expected.entries()) {
      const Tensor& tensor = *actual.find(entry.name)->tensor;
      QCOMPARE(tensor.dtype(), entry.tensor->dtype());
      QCOMPARE(tensor.shape(), entry.tensor->shape());
      QVERIFY2(storedBytesOf(tensor) == storedBytesOf(*entry.tensor), entry.name.c_str());
    }
  }

 private slots:
  void everyBitSurvivesEveryFormat() {
    std::mt19937 random(3);
    NamedTensors tensors{{"large", noise({700, 1000}, 1)}, {"zeros", floats(std::vector<float>(400'000))}};
    for (const DTypeInfo& type : allDTypes()) {
      if (!isNumpyDType(type.dtype) || type.dtype == DType::C128) continue;
      for (size_t rank = 0; rank < 4; ++rank) {
        Shape shape(rank);
        for (int64_t& size : shape) size = random() % 6;
        std::vector<uint8_t> bytes(bytesOf(type.dtype, elementCount(shape)));
        for (uint8_t& byte : bytes) byte = random();
        tensors.emplace_back(fmt::format("{}.é/{}", type.name, rank), tensorOf(type.dtype, bytes, shape));
      }
    }
    const Checkpoint original = checkpointOf(tensors);
    Checkpoint current = original;
    for (const char* target : {"first.safetensors", "m.pt", "m.npz", "m.npytens", "last.safetensors"}) {
      current = through(current, target);
      compareTensors(current, original);
    }
    QVERIFY(readSmallFile("first.safetensors") == readSmallFile("last.safetensors"));
    QVERIFY(std::cmp_less(std::filesystem::file_size("m.npz"), original.totals().bytes - 1'500'000));
  }

  void pytorchHoldsEveryTypeItHas() {
    Draft typed = openCheckpoint(formatFixture("dtypes.pt")).parts();
    typed.entries.push_back({"pairs", tensorOf<uint8_t>(DType::F4, {1, 2, 3, 4, 5, 6}, Shape{3, 4})});
    const Checkpoint written = through(Checkpoint(typed), "m.pt");
    compareTensors(written, Checkpoint(typed));
    for (const Entry& entry : written.entries()) QCOMPARE(entry.tensor->fileRange()->offset % 64, 0);
  }

  void aLargeTransposedTensorIsDeflatedInRowOrder() {
    const Checkpoint npz = through(checkpointOf({{"w", permuted(counting({2100, 2200}), {1, 0})}}), "m.npz");
    // From the end first, as a heatmap might.
    for (const int64_t row : {2199, 0, 1000}) {
      QCOMPARE(valuesOf(*sliced(npz.find("w")->tensor, {{row, 7}, {1, 1}})), Values{7.0 * 2200 + row});
    }
  }

  void tiesAreKeptWhereTheFormatCanSaySo() {
    const TensorPtr shared = counting({2, 2});
    Draft draft{.entries = {{"alias", shared, true}, {"stored", shared}}};
    for (const char* target : {"m.pt", "m.npytens"}) {
      const Checkpoint written = through(Checkpoint(draft), target);
      QCOMPARE(written.stored(*written.find("alias")).name, "stored");
    }
    QCOMPARE(codesOf(exported(Checkpoint(draft), {"m.npz"}).findings), Names{"tie_copied"});
    QCOMPARE(valuesOf(openCheckpoint("m.npz"), "alias"), Values({0, 1, 2, 3}));
  }

  void npyIsWrittenAsNumpyWritesIt() {
    exported(openCheckpoint(formatFixture("row-major.npy")), {"m.npy"});
    QCOMPARE(readSmallFile("m.npy"), readSmallFile(formatFixture("row-major.npy")));
  }

  void anNpzKeepsItsConfigAndNoOtherMetadata() {
    const Checkpoint source =
        edited(openCheckpoint(formatFixture("deflated.npz")), R"({"op": "metadata", "set": {"note": "x"}})");
    const ExportPlan plan = exported(through(source, "m.safetensors"), {"m.npz"});
    VERIFY_CONTAINS(plan.findings.at(0).message, "left out: 'note'.");
    const Checkpoint npz = openCheckpoint("m.npz");
    QCOMPARE(npz.metadata().size(), 1U);
    QCOMPARE(*findValue(npz.metadata(), "config"), R"({"d_model": 4, "name": "é語🙂"})");
  }

  void objectArraysAreListedButNeverUnpickled() {
    const Path copy = writeFile("m.npz", readSmallFile(formatFixture("objects.npz")));
    const Checkpoint npz = openCheckpoint(copy);
    VERIFY_CONTAINS(npz.find("hook")->tensor->problem(), "never unpickled");
    VERIFY_CONTAINS(npz.find("record")->tensor->problem(), "structured");
    QCOMPARE(*findValue(npz.metadata(), "labels"), Json::array({"a", "bc"}));
    VERIFY_REFUSED("would lose metadata",
                   exported(edited(npz, R"({"op": "keep", "match": "w"})"), {.target = copy, .replace = true}));
  }

  void npytensKeepsTypedMetadataAndChecksItsSums() {
    const Checkpoint source = openCheckpoint(formatFixture("arrays.npytens"));
    QCOMPARE(*findValue(through(source, "m.npytens").metadata(), "nested"), Json::parse(R"({"a": [1, null]})"));
    std::string contents = readSmallFile(formatFixture("arrays.npytens"));
    contents.back() ^= 1;
    VERIFY_REFUSED("fails its checksum", exported(openCheckpoint(writeFile("bad.bin", contents)), {"out.npz"}));
    QVERIFY(!std::filesystem::exists("out.npz"));
  }

  void damageInADeflatedMemberIsNoticedByAnyFullRead() {
    exported(checkpointOf({{"w", noise({400'000}, 1)}}), {"m.npz"});
    std::string contents = readSmallFile("m.npz");
    contents[contents.size() / 2] ^= 1;
    const Checkpoint damaged = openCheckpoint(writeFile("bad.npz", contents));
    VERIFY_REFUSED("'w.npy' in 'bad.npz'", valuesOf(damaged, "w"));
    VERIFY_REFUSED("'w.npy' in 'bad.npz'", verifyAll(damaged));
  }

  void whatAFormatCannotHoldIsRefusedBeforehand() {
    const auto refusal = [](const NamedTensors& tensors, const char* target) {
      return planExport(checkpointOf(tensors), {target}).refusal();
    };
    for (const char* target : {"m.npz", "m.npy", "m.npytens"}) {
      VERIFY_CONTAINS(refusal({{"w", tensorOf<uint16_t>(DType::BF16, {0})}}, target), "--dtype");
    }
    VERIFY_CONTAINS(planExport(openCheckpoint(formatFixture("blocks.gguf")), {"m.pt"}).refusal(), "cannot hold Q4_K");
    VERIFY_CONTAINS(refusal({{"a", floats({1})}, {"b", floats({1})}}, "m.npy"), "one tensor");
    VERIFY_CONTAINS(refusal({{"w", floats({1})}}, "m.gguf"), "only from a GGUF");
    VERIFY_CONTAINS(refusal({{"\xFF", floats({1})}}, "m.pt"), "UTF-8");
    for (const char* name : {"../w", "/w", "a\\..\\..\\w"})
      VERIFY_CONTAINS(refusal({{name, floats({1})}}, "m.npz"), "outside the archive");
  }

  void anArchiveMayPassFourGibibytes() {
    constexpr int64_t kVast = int64_t{5} << 30;
    std::ofstream file("m.npz", std::ios::binary);
    std::vector<ZipMember> members;
    for (const int64_t count : {kVast, int64_t{1}}) {
      const std::string header = npyHeader("|u1", {count});
      const int64_t size = std::ssize(header) + count;
      members.push_back(
          {.name = fmt::format("{}.npy", count), .size = size, .packedSize = size, .headerOffset = file.tellp()});
      file << zipLocalHeader(members.back()) << header;
      file.seekp(count - 1, std::ios::cur) << '\7';
    }
    file << zipDirectory(members, file.tellp()) << std::flush;
    const Checkpoint npz = openCheckpoint("m.npz");
    QCOMPARE(valuesOf(*sliced(npz.entries().at(0).tensor, {{kVast - 2}, {2}})), Values({0, 7}));
    QCOMPARE(valuesOf(npz, "1"), Values{7});
  }

  void aZip64ArchiveMayLeaveItsDiskNumbersToTheLongRecord() {
    std::vector<ZipMember> members(0xFFFF, {.name = "padding/"});
    const std::string array = readSmallFile(formatFixture("row-major.npy"));
    members.front() = {.name = "w.npy", .size = std::ssize(array), .packedSize = std::ssize(array)};
    std::string file =
        zipLocalHeader(members.front()) + array + std::string(members.size() * kZipLocalHeaderBytes, '\0');
    file += zipDirectory(members, std::ssize(file));
    const Checkpoint opened = openCheckpoint(writeFile("m.npz", file.replace(file.size() - 18, 4, 4, '\xFF')));
    QCOMPARE(namesOf(opened), Names{"w"});
    QCOMPARE(codesOf(opened.findings()), Names());
  }
};

WEIGHBRIDGE_TEST(ConversionTest)

}  // namespace weighbridge::test

#include "conversion_test.moc"
