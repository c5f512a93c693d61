#include "core/formats/open.h"
#include "core/io/file.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class SafetensorsTest : public Test {
  Q_OBJECT

  static std::string row(std::string_view name, int first, int end, std::string_view shape = "[4]",
                         std::string_view dtype = "U8") {
    return fmt::format(R"("{}":{{"dtype":"{}","shape":{},"data_offsets":[{},{}]}})", name, dtype, shape, first, end);
  }

  static Checkpoint withRows(const std::string& rows, std::string_view data = "\1\2\3\4\5\6\7\10") {
    return openCheckpoint(writeRawSafetensors("m.safetensors", "{" + rows + "}", data));
  }

  static Checkpoint withIndex(std::string_view map) {
    writeSafetensors("m/1.safetensors", {{"a", floats({1})}, {"b", floats({2})}});
    writeFile("m/model.safetensors.index.json", fmt::format(R"({{"weight_map": {{{}}}}})", map));
    return openCheckpoint("m");
  }

  static Checkpoint withConfig(std::string_view config, NamedTensors tensors = {}) {
    tensors.emplace_back("model.embed_tokens.weight", counting({3, 2}));
    writeSafetensors("m/model.safetensors", tensors);
    writeFile("m/config.json", config);
    return openCheckpoint("m");
  }

 private slots:
  void tensorsAndMetadataAreRead() {
    const Checkpoint found = openCheckpoint(writeSafetensors(
        "weights.wrong", {{"m", counting({2, 3})}, {"s", floats({5}, Shape{})}, {"e", counting({0, 3})}},
        {{"note", "é"}}));
    QCOMPARE(found.origin().format, "safetensors");
    QCOMPARE(found.find("m")->tensor->shape(), (Shape{2, 3}));
    QCOMPARE(valuesOf(found, "m"), (Values{0, 1, 2, 3, 4, 5}));
    QCOMPARE(valuesOf(found, "s"), Values{5});
    QCOMPARE(found.totals().bytes, 28);
    QVERIFY(*findValue(found.metadata(), "note") == "é" && found.findings().empty());
  }

  void aLayoutThatTheLibraryRefusesIsReadWithAWarning() {
    QCOMPARE(codesOf(withRows(row("a", 0, 4)).findings()), Names{"trailing_bytes"});
    QCOMPARE(codesOf(withRows(row("a", 4, 8)).findings()), Names{"gap"});
    const Checkpoint overlapping = withRows(row("a", 0, 6, "[6]") + "," + row("b", 4, 8));
    QCOMPARE(codesOf(overlapping.findings()), Names{"overlap"});
    QCOMPARE(valuesOf(overlapping, "b"), (Values{5, 6, 7, 8}));
  }

  void aTruncatedFileKeepsWhatIsWhole() {
    const Checkpoint found = withRows(row("a", 0, 4) + "," + row("b", 4, 8), "\1\2\3\4\5");
    QCOMPARE(codesOf(found.findings()), Names{"truncated"});
    QCOMPARE(valuesOf(found, "a"), (Values{1, 2, 3, 4}));
    VERIFY_REFUSED("lacks 3 of", valuesOf(found, "b"));
  }

  void aMalformedRowSpoilsOnlyItself() {
    for (const std::string& bad : {row("b", 4, 8, "[5]"), row("b", 8, 4), row("b", -4, 0), row("b", 4, 8, "[-2,-2]"),
                                   row("b", 4, 8, "[4.5]"), row("b", 4, 8, "[[4]]"), row("b", 4, 8, "[4]", "U7"),
                                   row("b", 4, 4, "[4294967296,4294967296]"), std::string(R"("b":{})")}) {
      const Checkpoint found = withRows(row("a", 0, 4) + "," + bad);
      QVERIFY2(codesOf(found.findings()) == Names{"malformed_tensor"}, bad.c_str());
      QCOMPARE(valuesOf(found, "a"), (Values{1, 2, 3, 4}));
      QVERIFY(!found.find("b")->tensor->problem().empty());
    }
  }

  void aRepeatedNameIsNotGuessedAt() {
    const Checkpoint found = withRows(row("a", 0, 4) + "," + row("a", 4, 8));
    QCOMPARE(codesOf(found.findings()), Names{"duplicate_name"});
    VERIFY_REFUSED("twice", valuesOf(found, "a"));
  }

  void aBrokenHeaderIsRefused() {
    VERIFY_REFUSED("m.safetensors", withRows(R"("a":{"dtype")"));
    VERIFY_REFUSED("'a' is not a JSON object", withRows(R"("a":3)"));
    withRows(row("a", 0, 4));
    std::filesystem::resize_file("m.safetensors", 20);
    VERIFY_REFUSED("truncated", openCheckpoint("m.safetensors"));
  }

  void aFileThatChangesIsNotReadOn() {
    const Checkpoint found = withRows(row("a", 0, 4));
    writeFile("m.safetensors", readSmallFile("m.safetensors") + "more");
    VERIFY_REFUSED("changed on disk", valuesOf(found, "a"));
  }

  void anIndexThatDisagreesIsReported() {
    const std::string first = R"("a": "1.safetensors", "b": "1.safetensors")";
    QVERIFY(withIndex(first).findings().empty());
    QCOMPARE(codesOf(withIndex(R"("a": "1.safetensors")").findings()), Names{"unlisted_tensor"});
    QCOMPARE(codesOf(withIndex(first + R"(, "c": "1.safetensors")").findings()), Names{"missing_tensor"});
    const Checkpoint lacking = withIndex(first + R"(, "c": "2.safetensors")");
    QCOMPARE(codesOf(lacking.findings()), Names{"missing_shard"});
    VERIFY_CONTAINS(lacking.find("c")->tensor->problem(), "2.safetensors");
    writeSafetensors("m/2.safetensors", {{"c", floats({3})}});
    QCOMPARE(codesOf(withIndex(R"("a": "1.safetensors", "b": "2.safetensors", "c": "2.safetensors")").findings()),
             Names{"misplaced_tensor"});
  }

  void anIndexDecidesBetweenCopies() {
    writeSafetensors("m/2.safetensors", {{"b", floats({9})}});
    QCOMPARE(valuesOf(withIndex(R"("a": "1.safetensors", "b": "2.safetensors")"), "b"), Values{9});
  }

  void anIndexIsNotFollowedOutOfItsFolder() {
    const Path outside = writeSafetensors("outside.safetensors", {{"a", floats({1})}});
    VERIFY_REFUSED("outside its own folder", withIndex(R"("a": "../outside.safetensors")"));
    VERIFY_REFUSED("outside its own folder", withIndex(R"("a": )" + Json(absolute(outside).string()).dump()));
  }

  void metadataThatNamesATensorIsATie() {
    const Checkpoint found =
        openCheckpoint(writeSafetensors("m.safetensors", {{"a", floats({1, 2})}, {"pt", floats({3})}},
                                        {{"head", "a"}, {"a", "pt"}, {"format", "pt"}, {"x", "y"}}));
    QCOMPARE(namesOf(found), (Names{"a", "head", "pt"}));
    QCOMPARE(found.stored(*found.find("head")).name, "a");
    QCOMPARE(found.totals().parameters, 3);
    QCOMPARE(found.metadata().size(), 3);
  }

  void aConfigTiesAHeadThatIsNotStored() {
    constexpr std::string_view kLlama = R"({"architectures": ["LlamaForCausalLM"]})";
    const Checkpoint tied = withConfig(kLlama);
    QCOMPARE(tied.stored(*tied.find("lm_head.weight")).name, "model.embed_tokens.weight");
    QCOMPARE(withConfig(kLlama, {{"lm_head.weight", counting({3, 2})}}).totals().aliases, 0);
    QCOMPARE(withConfig(R"({"architectures": ["LlamaForCausalLM"], "tie_word_embeddings": false})").totals().tensors,
             1);
    QCOMPARE(withConfig(R"({"architectures": ["LlamaModel"]})").totals().tensors, 1);
    QCOMPARE(codesOf(withConfig("{").findings()), Names{"bad_config"});
  }
};

WEIGHBRIDGE_TEST(SafetensorsTest)

}  // namespace weighbridge::test

#include "safetensors_test.moc"
