#include "core/formats/open.h"
#include "core/io/file.h"
#include "core/io/views.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class ExportTest : public Test {
  Q_OBJECT

  /// Four stored tensors of 400 bytes each, and a head that the config ties.
  static Checkpoint source() {
    writeSafetensors("in/model.safetensors", {{"model.embed_tokens.weight", noise({10, 10}, 1)},
                                              {"model.layers.10.w", noise({100}, 2)},
                                              {"model.layers.2.w", noise({100}, 3)},
                                              {"model.norm.weight", noise({100}, 4)}});
    writeFile("in/config.json", R"({"architectures": ["LlamaForCausalLM"], "tie_word_embeddings": true})");
    writeFile("in/tokenizer.json", "{}");
    return openCheckpoint("in");
  }

  static void checkHoldsTheSame(const Path& path, const Checkpoint& expected) {
    const Checkpoint found = openCheckpoint(path);
    QCOMPARE(namesOf(found), namesOf(expected));
    QCOMPARE(codesOf(found.findings()), Names());
    for (const Entry& entry : expected.entries())
      QVERIFY(storedBytesOf(*found.find(entry.name)->tensor) == storedBytesOf(*entry.tensor));
  }

 private slots:
  void aFileIsLaidOutAsTheFormatDescribes() {
    exported(checkpointOf({{"a", tensorOf<uint8_t>(DType::U8, {7})}, {"b", floats({1})}}), {"out.safetensors"});
    const std::string bytes = readSmallFile("out.safetensors");
    uint64_t length = 0;
    std::memcpy(&length, bytes.data(), sizeof length);
    QCOMPARE(length % 8, 0);
    QVERIFY(Json::parse(bytes.substr(8, length)) == Json::parse(R"({"__metadata__": {"format": "pt"},
        "b": {"dtype": "F32", "shape": [1], "data_offsets": [0, 4]},
        "a": {"dtype": "U8", "shape": [1], "data_offsets": [4, 5]}})"));
    QCOMPARE(bytes.substr(8 + length), std::string("\0\0\x80\x3F\7", 5));
    QCOMPARE(filesIn("."), Names{"out.safetensors"});
  }

  void largeCopiesAndViewsArriveWhole() {
    const TensorPtr stored =
        openCheckpoint(writeSafetensors("in.safetensors", {{"w", counting({1500, 1501})}})).find("w")->tensor;
    const Checkpoint views = checkpointOf({{"whole", stored},
                                           {"transposed", permuted(stored, {1, 0})},
                                           {"rows", sliced(stored, {{7, 0}, {900, 1501}})},
                                           {"columns", sliced(stored, {{0, 7}, {1500, 900}})}});
    exported(views, {"out.safetensors"});
    checkHoldsTheSame("out.safetensors", views);
  }

  void smallTensorsBetweenLargeOnesKeepTheirPlaces() {
    NamedTensors tensors;
    for (int i = 0; i < 300; ++i)
      tensors.emplace_back(fmt::to_string(i), noise({i % 100 == 50 ? 300'000 : i % 7 * 1111}, i));
    exported(checkpointOf(tensors), {"out.safetensors"});
    checkHoldsTheSame("out.safetensors", checkpointOf(tensors));
  }

  void tiesAreStoredOnceOrCopied() {
    const Checkpoint model = source();
    exported(model, {"once.safetensors"});
    exported(model, {"copy.safetensors", TieMode::Copy});
    checkHoldsTheSame("once.safetensors", model);
    checkHoldsTheSame("copy.safetensors", model);
    QCOMPARE(openCheckpoint("once.safetensors").totals().bytes, 1600);
    QCOMPARE(openCheckpoint("copy.safetensors").totals().bytes, 2000);
  }

  void shardsFillInNaturalOrder() {
    const Checkpoint model = source();
    const ExportPlan plan = exported(model, {.target = "out", .maxShardBytes = 800});
    QCOMPARE(filesIn("out"),
             (Names{"config.json", "model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors",
                    "model.safetensors.index.json", "tokenizer.json"}));
    QCOMPARE(plan.outputs().size(), 5);
    const Json index = Json::parse(readSmallFile("out/model.safetensors.index.json"));
    QVERIFY(index["metadata"]["total_size"] == 1600);
    QVERIFY(index["weight_map"]["model.layers.2.w"] == "model-00001-of-00002.safetensors");
    QVERIFY(index["weight_map"]["model.layers.10.w"] == "model-00002-of-00002.safetensors");
    QCOMPARE(readSmallFile("out/config.json"), readSmallFile("in/config.json"));
    checkHoldsTheSame("out", model);
  }

  void replacingAFolderRemovesOnlyItsOldWeights() {
    const Checkpoint model = source();
    exported(model, {.target = "out", .maxShardBytes = 1});
    writeFile("out/notes.txt", "mine");
    VERIFY_REFUSED("replace its 'config.json', 'model.safetensors.index.json', 'tokenizer.json', 'model-00001-of-",
                   exported(model, {"out"}));
    exported(model, {.target = "out", .replace = true});
    QCOMPARE(filesIn("out"), (Names{"config.json", "model.safetensors", "notes.txt", "tokenizer.json"}));
  }

  void untyingTheHeadReachesTheConfig() {
    exported(edited(source(), R"({"op": "untie", "match": "lm_head.weight"})"), {"out"});
    const Checkpoint found = openCheckpoint("out");
    QVERIFY(found.config()["tie_word_embeddings"] == false && found.totals().bytes == 2000);
  }

  void aSourceCanBeReplacedByItsOwnEdit() {
    const Checkpoint model =
        openCheckpoint(writeSafetensors("m.safetensors", {{"a", floats({1})}, {"b", floats({2})}}));
    exported(edited(model, R"({"op": "drop", "match": "a"})"), {.target = "m.safetensors", .replace = true});
    checkHoldsTheSame("m.safetensors", checkpointOf({{"b", floats({2})}}));
  }

  void anUnreadableTensorStopsTheExportUntilItIsDropped() {
    const Checkpoint model = checkpointOf({{"good", floats({1})}, {"bad", unreadableTensor(DType::F32, {1}, "gone")}});
    VERIFY_REFUSED("'bad'", exported(model, {"out.safetensors"}));
    QCOMPARE(filesIn("."), Names());
    exported(edited(model, R"({"op": "drop", "match": "bad"})"), {"out.safetensors"});
    QCOMPARE(namesOf(openCheckpoint("out.safetensors")), Names{"good"});
  }
};

WEIGHBRIDGE_TEST(ExportTest)

}  // namespace weighbridge::test

#include "export_test.moc"
