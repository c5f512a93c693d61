#include <fstream>

#include "core/formats/numpy/npy.h"
#include "core/formats/zip/zip_writer.h"
#include "tests/support/capped_run.h"
#include "tests/support/damage.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

using namespace std::string_literals;

/// Goes past each limit in docs/formats.md, with the program's memory and time capped.
class LimitsTest : public Test {
  Q_OBJECT

  struct Piece {
    std::string text;
    int64_t times = 1;
  };

  /// Never holds the whole, which would count towards the peak of the program that is started next.
  static Path write(const Path& path, const std::vector<Piece>& pieces) {
    std::ofstream file(path, std::ios::binary);
    for (const auto& [text, times] : pieces) {
      std::string batch;
      for (int64_t i = 0; i < std::min<int64_t>(times, 1000); ++i) batch += text;
      for (int64_t left = times; left > 0; left -= 1000)
        file.write(batch.data(), std::min<int64_t>(left, 1000) * std::ssize(text));
    }
    return path;
  }

  /// The rest is zeros that take no room on disk.
  static Path writeStart(const Path& path, std::string_view start, int64_t size) {
    std::filesystem::resize_file(writeFile(path, start), size);
    return path;
  }

  template <class Number>
  static std::string bytes(Number value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
  }

  static std::string ggufStart(int64_t tensors, int64_t keys) {
    return "GGUF" + bytes(3) + bytes(tensors) + bytes(keys);
  }
  static std::string ggufWithOneKey() { return ggufStart(0, 1) + bytes<int64_t>(1) + "k"; }

  static Path safetensors(std::vector<Piece> header) {
    int64_t length = 0;
    for (const auto& [text, times] : header) length += times * std::ssize(text);
    header.insert(header.begin(), {bytes(length)});
    return write("m.safetensors", header);
  }

  static Path pickle(std::vector<Piece> opcodes) {
    opcodes.insert(opcodes.begin(), {"\x80\x04"});
    opcodes.push_back({"."});
    return write("m.pkl", opcodes);
  }

  static Path zip(const std::vector<ZipMember>& members, const std::string& data) {
    const std::string start = zipLocalHeader(members.front()) + data;
    return writeFile("m.npz", start + zipDirectory(members, std::ssize(start)));
  }

  static void expectRun(const Names& arguments, int exitCode, std::string_view message, int64_t megabytes = 200) {
    const CappedRun run = runCapped(arguments, megabytes);
    VERIFY_CONTAINS(run.output, message);
    QCOMPARE(run.exitCode, exitCode);
    QCOMPARE_LE(run.peakMegabytes, megabytes);
  }

  static void expectRefusal(const Path& path, std::string_view message, int64_t megabytes = 200) {
    expectRun({"list", path}, 2, message, megabytes);
  }

 private slots:
  void headerSize() {
    constexpr int64_t kLength = 1'000'000'001;
    expectRefusal(writeStart("m.safetensors", bytes(kLength) + "{", 2 * kLength), "1 GB");
    expectRefusal(writeStart("m.npytens", "NPYTENS\0"s + bytes(kLength) + "{", 2 * kLength), "1 GB");
    expectRefusal(writeStart("m.gguf", ggufStart(0, 1) + bytes(kLength), 2 * kLength), "1 GB");
    expectRefusal(writeStart("m.npy", "\x93NUMPY\2\0"s + bytes(1 << 20), 2 << 20), "1.00 MiB");
  }

  void sizeOfIndexesConfigsAndRecipes() {
    const Path json = writeStart("vast.json", "{" + std::string(300, ' '), (256 << 20) + 1);
    const Path weights = writeSafetensors("m/model.safetensors", {{"w", floats({1})}});
    expectRefusal(json, "is 256 MiB");
    expectRun({"list", weights, "--recipe", json}, 2, "is 256 MiB");
    writeStart("m/config.json", "{", (32 << 20) + 1);
    expectRun({"convert", "m", "out"}, 2, "is 32.0 MiB");
  }

  void declaredTensorCount() {
    expectRefusal(writeFile("m.gguf", ggufStart(5'000'001, 0)), "5,000,000 tensors");
    // So many members get zip64 records, in which the count is 66 bytes from the end.
    std::string file = readSmallFile(zip(std::vector<ZipMember>(0xFFFF, {.name = "w.npy"}), ""));
    expectRefusal(writeFile("m.npz", file.replace(file.size() - 66, 8, bytes<int64_t>(5'000'001))),
                  "5,000,000 tensors");
  }

  void countsThatOnlyReadingTells() {
    if (isSanitized()) QSKIP("Too slow under sanitizers.");
    expectRefusal(safetensors({{"{"}, {R"("":{},)", 5'000'001}, {R"("":{}})"}}), "5,000,000 tensors", 1500);
    expectRefusal(write("index.json", {{R"({"weight_map":{)"}, {R"("":"",)", 5'000'001}}), "5,000,000 tensors", 800);
    expectRefusal(safetensors({{R"({"__metadata__":{"k":[)"}, {"0,", 8'000'001}, {"0]}}"}}), "8,000,000 values", 400);
    expectRefusal(pickle({{"N0", 30'000'001}}), "60,000,000 opcodes");
  }

  void rankAndElements() {
    const auto ofShape = [](const Piece& sizes) {
      return safetensors({{R"({"w":{"dtype":"U8","data_offsets":[0,0],"shape":[)"}, sizes, {"1]}}"}});
    };
    expectRun({"list", ofShape({"0,", 1'000'000})}, 1, "limit is 64");
    expectRun({"list", ofShape({"1048577,", 2})}, 1, "2^40");
  }

  void nesting() {
    expectRefusal(safetensors({{R"({"__metadata__":{"k":)"}, {"[", 1'000'000}}), "200 levels");
    expectRefusal(write("m.gguf", {{ggufWithOneKey() + bytes(9)}, {bytes(9) + bytes<int64_t>(1), 100'000}}),
                  "200 levels");
    expectRefusal(pickle({{"]", 100'000}, {"a", 99'999}}), "200 levels");
    const Path weights = writeSafetensors("w.safetensors", {{"w", floats({1})}});
    expectRun({"list", weights, "--recipe", write("recipe.json", {{"[", 1'000'000}})}, 2, "200 levels");
  }

  void metadata() {
    expectRefusal(writeFile("m.gguf", ggufStart(0, 1'000'001)), "1,000,000 metadata keys");
    expectRefusal(writeStart("m.gguf", ggufWithOneKey() + bytes(9) + bytes(0) + bytes<int64_t>(8'000'001), 9'000'000),
                  "8,000,000 metadata");
    expectRefusal(writeFile("m.npy", npyHeader("|S0", {8'000'000})), "128 MiB");
  }

  void pickleMemory_data() {
    QTest::addColumn<QByteArray>("start");
    QTest::addColumn<QByteArray>("repeated");
    QTest::addColumn<int>("times");
    const auto row = [](const char* name, const std::string& start, const std::string& repeated, int times) {
      QTest::newRow(name) << QByteArray::fromStdString(start) << QByteArray::fromStdString(repeated) << times;
    };
    const std::string kilobyte = "X" + bytes(1000) + std::string(1000, 'x');
    const std::string rebuild = "ctorch._utils\n_rebuild_tensor_v2\n";
    row("stack", "", "N", 6'000'000);
    row("marks", "", "(", 20'000'000);
    row("memo", "N", "\x94", 10'000'000);
    row("lists", "", "]0", 7'000'000);
    row("one list", "]", "(" + std::string(1000, 'N') + "e", 8000);
    row("copies of a list", "ccollections\nOrderedDict\n\x94(" + std::string(1000, ']') + "t\x85\x94", "h\0h\1R0"s,
        10'000);
    row("texts", "", kilobyte + "0", 160'000);
    row("tensors", rebuild + "\x94)\x94]", "h\0h\1Ra"s, 600'000);
    row("names of one tensor", rebuild + ")R\x94" + kilobyte + "\x94}", "h\1h\0s"s, 200'000);
  }

  void pickleMemory() {
    QFETCH(QByteArray, start);
    QFETCH(QByteArray, repeated);
    QFETCH(int, times);
    if (isSanitized() && times > 1'000'000) QSKIP("Too slow under sanitizers.");
    expectRefusal(pickle({{start.toStdString()}, {repeated.toStdString(), times}}), "150 MiB of memory");
  }

  void pickleFanOut() {
    expectRefusal(pickle({{"N"}, {"2\x86", 60}}), "so often");
    expectRefusal(pickle({{"N"}, {"q\0"s}, {"0(h\0"s + std::string(1000, '2') + "tq\0"s, 7}}), "so often");
  }

  void pickleMetadataIsCutShort() {
    // One text of a mebibyte, a million times over.
    const Path texts = pickle({{"X" + bytes(1 << 20)}, {"x", 1 << 20}, {"q\0"s + "0(h\0"s}, {"2", 999'999}, {"t"}});
    expectRun({"list", texts, "--json"}, 0, "(1,000,000 items)");
    expectRun({"check", pickle({{"(}K\1K\2s"}, {"2", 100'000}, {"t"}})}, 0, "1 plain value past the limits");
  }

  void expansion() {
    expectRun({"convert", formatFixture("undecodable.pt"), "out.pt", "--keep", "vast"}, 2, "limit of 4.00 GiB");
    expectRefusal(zip({{.name = "w.npy", .method = kZipDeflated, .size = 1 << 30, .packedSize = 4}}, "data"),
                  "impossible");
    const ZipMember member{.name = "w.npy", .size = 100, .packedSize = 100};
    expectRefusal(zip({member, member}, std::string(100, 'x')), "overlap");
  }

  void recipesThatKeepDoubling() {
    const Path weights = writeSafetensors("w.safetensors", {{"w", counting({2, 2})}});
    const auto expectRefused = [&](const std::string& steps, int times, std::string_view message) {
      write("r.json", {{R"({"version": 1, "steps": [)"}, {steps + ",", times}, {steps + "]}"}});
      expectRun({"stats", weights, "--recipe", "r.json"}, 2, message);
    };
    expectRefused(R"({"op": "transpose", "match": "w"})", 1000, "200 stages");
    expectRefused(R"({"op": "split", "from": "w", "to": ["a", "b"]}, {"op": "fuse", "from": ["a", "b"], "to": "w"})",
                  20, "20,000 parts");
    expectRefused(R"({"op": "rename", "from": "{x}", "to": "{x}{x}"})", 20, "64 KiB");
    expectRun({"list", weights, "--keep", std::string(1001, '*')}, 2, "1,000 wildcards");
    expectRun({"list", weights, "--keep", "re:((w{1000}){1000}){1000}"}, 2, "not a valid pattern");
  }

  void aLargeStateDictIsWithinTheLimits() {
    if (isSanitized()) QSKIP("Too slow under sanitizers.");
    std::string header;
    for (int i = 0; i < 100'000; ++i) {
      header += fmt::format(
          R"({}"model.layers.{}.mlp.experts.{}.up_proj.weight":{{"dtype":"U8","shape":[1,1],"data_offsets":[{},{}]}})",
          i == 0 ? '{' : ',', i / 1000, i % 1000, i, i + 1);
    }
    writeRawSafetensors("m.safetensors", header + "}", std::string(100'000, 'x'));
    expectRun({"convert", "m.safetensors", "m.pt"}, 0, "100,000 tensors");
    expectRun({"convert", "m.pt", "again.pt"}, 0, "100,000 tensors");
  }

  void thousandsOfShardsNeedFewDescriptors() {
    constexpr int kShards = 5000;
    for (int i = 1; i <= kShards; ++i) {
      writeRawSafetensors(fmt::format("many/model-{:05}-of-{:05}.safetensors", i, kShards),
                          fmt::format(R"({{"{}":{{"dtype":"I32","shape":[],"data_offsets":[0,4]}}}})", i), bytes(i));
    }
    expectRun({"convert", "many", "one.safetensors", "--verify"}, 0, "5,000 tensors");
    QCOMPARE(runCli({"show", "one.safetensors", "4321", "--json"}).json()["values"], 4321);
  }
};

WEIGHBRIDGE_TEST(LimitsTest)

}  // namespace weighbridge::test

#include "limits_test.moc"
