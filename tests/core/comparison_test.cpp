#include <random>

#include "core/analysis/elements.h"
#include "core/compare/derived_tensors.h"
#include "core/compare/story.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class ComparisonTest : public Test {
  Q_OBJECT

  static Comparison compared(const Checkpoint& a, const Checkpoint& b, const CompareOptions& options = {}) {
    Progress progress;
    return compare(a, b, options, progress);
  }

  /// "nameA=nameB:status", sorted.
  static Names pairsOf(const NamedTensors& a, const NamedTensors& b, const CompareOptions& options = {}) {
    const Comparison comparison = compared(checkpointOf(a), checkpointOf(b), options);
    Names lines;
    for (const ComparedPair& pair : comparison.pairs) {
      lines.push_back(fmt::format("{}={}:{}", pair.a ? comparison.entryA(pair)->name : "",
                                  pair.b ? comparison.entryB(pair)->name : "", nameOf(pair.status)));
    }
    std::ranges::sort(lines);
    return lines;
  }

  static std::string explained(const TensorPtr& a, const TensorPtr& b) {
    const auto explanation = compared(checkpointOf({{"w", a}}), checkpointOf({{"w", b}})).pairs[0].explanation;
    return explanation ? explanation->text : "none";
  }

  /// An F32 matrix whose elements come from a formula.
  static TensorPtr matrix(int rows, int columns, const std::function<double(int, int)>& element) {
    std::vector<float> values(rows * columns);
    for (int i = 0; i < rows * columns; ++i) values[i] = static_cast<float>(element(i / columns, i % columns));
    return floats(values, Shape{rows, columns});
  }

  static Checkpoint ggufOf(const NamedTensors& tensors, const char* architecture) {
    Draft draft = checkpointOf(tensors).parts();
    draft.metadata = {{"general.architecture", architecture}, {"llama.attention.head_count", 1}};
    return Checkpoint(std::move(draft));
  }

 private slots:
  void saysWhichSideIsNotFinite() {
    const Checkpoint sound = checkpointOf({{"v", floats({1, 2})}, {"w", floats({1, 2, 3})}});
    const Checkpoint broken = checkpointOf({{"v", floats({1, 9})}, {"w", floats({NAN, 2, INFINITY})}});
    const Comparison mended = compared(broken, sound);
    QCOMPARE(describePair(mended, mended.pairs.front()), "2 NaN or Inf in A");
    QCOMPARE(storyOf(mended).details, "NaN or infinite only in A: w.");
    const Comparison spoilt = compared(sound, broken);
    QCOMPARE(describePair(spoilt, spoilt.pairs.front()), "2 turned NaN or Inf");
  }

  void aWiderTypeIsNoReasonForOtherValues() {
    const TensorPtr oneAndTwo = tensorOf<uint16_t>(DType::BF16, {0x3F80, 0x4000});
    const Comparison comparison = compared(checkpointOf({{"w", oneAndTwo}}), checkpointOf({{"w", floats({1, 5})}}));
    QCOMPARE(describePair(comparison, comparison.pairs.front()), "changed, now F32");
  }

  void nonFiniteThenFormerZerosThenTheLargestChangeComeFirst() {
    const Comparison comparison = compared(checkpointOf({{"a", floats({1, 1})},
                                                         {"b", floats({1, 1})},
                                                         {"c", floats({0, 0})},
                                                         {"d", floats({1, 1})},
                                                         {"e", floats({1, 1})}}),
                                           checkpointOf({{"a", floats({1, 1})},
                                                         {"b", floats({1, 2})},
                                                         {"c", floats({0, 1})},
                                                         {"d", floats({1, NAN})},
                                                         {"e", floats({1, 9})}}));
    std::string order;
    for (const ComparedPair& pair : comparison.pairs) order += comparison.nameOf(pair);
    QCOMPARE(order, "dceba");
  }

  void wrappersAreIgnoredOnBothSides() {
    QCOMPARE(pairsOf({{"module._orig_mod.fc.w", floats({1})}}, {{"state_dict.bert.fc.w", floats({2})}}),
             Names{"module._orig_mod.fc.w=state_dict.bert.fc.w:changed"});
  }

  void anAmbiguousPrefixIsNotGuessed() {
    QCOMPARE(pairsOf({{"student.w", floats({1})}, {"teacher.w", floats({2})}}, {{"w", floats({3})}}),
             (Names{"=w:only_b", "student.w=:only_a", "teacher.w=:only_a"}));
    QCOMPARE(pairsOf({{"layers.3.w", floats({1})}}, {{"w", floats({3})}}), (Names{"=w:only_b", "layers.3.w=:only_a"}));
  }

  void onlyUniqueValuesThatAreNotConstantPair() {
    QCOMPARE(pairsOf({{"a", floats({1, 2})}, {"ones", floats({1, 1})}, {"t1", floats({5, 6})}, {"t2", floats({5, 6})}},
                     {{"b", floats({1, 2})}, {"units", floats({1, 1})}, {"u", floats({5, 6})}}),
             (Names{"=u:only_b", "=units:only_b", "a=b:renamed", "ones=:only_a", "t1=:only_a", "t2=:only_a"}));
  }

  void tensorsThatDifferInOneFarElementAreToldApart() {
    const auto withCorner = [](double corner) {
      return matrix(50, 50, [=](int r, int c) { return r + c == 98 ? corner : r - c; });
    };
    QCOMPARE(pairsOf({{"a", withCorner(7)}, {"b", withCorner(8)}}, {{"x", withCorner(8)}, {"y", withCorner(7)}}),
             (Names{"a=y:renamed", "b=x:renamed"}));
  }

  void ownRulesComeBeforeEqualNames() {
    QCOMPARE(pairsOf({{"x.0", floats({1})}}, {{"x.0", floats({2})}, {"y.0", floats({1})}},
                     {.rules = {.renames = {{"x.*", "y.*"}}}}),
             (Names{"=x.0:only_b", "x.0=y.0:renamed"}));
  }

  void anExplanationHoldsForEveryElementOrIsNotGiven() {
    const Values w = valuesOf(*noise({160, 160}, 1));
    const auto at = [&](int row, int column) { return w[row * 160 + column]; };
    const std::vector<std::tuple<const char*, int, std::function<double(int, int)>>> changes{
        {"transposed", 160, [&](int r, int c) { return at(c, r); }},
        {"scaled by 1.05", 160, [&](int r, int c) { return at(r, c) * 1.05; }},
        {"2 rows added", 162, [&](int r, int c) { return r < 160 ? at(r, c) : 1; }},
        {"rows reordered in heads of 8", 160, [&](int r, int c) { return at(r / 8 * 8 + r % 2 * 4 + r % 8 / 2, c); }}};
    std::mt19937 random(2);
    for (const auto& [text, rows, element] : changes) {
      QCOMPARE(explained(matrix(160, 160, at), matrix(rows, 160, element)), text);
      const int spoiled = static_cast<int>(random() % w.size());
      const auto nearly = [&, exact = element](int r, int c) {
        return exact(r, c) + (r * 160 + c == spoiled ? 0.01 : 0);
      };
      QCOMPARE(explained(matrix(160, 160, at), matrix(rows, 160, nearly)), "none");
    }
  }

  void aCastIsToldFromTruncation() {
    // 1 + 3/256 is halfway between the BF16 values 0x3F81 and 0x3F82, and goes to the even one.
    const TensorPtr before = floats({1 + 3.0F / 256, 1});
    QCOMPARE(explained(before, tensorOf<uint16_t>(DType::BF16, {0x3F82, 0x3F80})), "cast from F32");
    QCOMPARE(explained(before, tensorOf<uint16_t>(DType::BF16, {0x3F81, 0x3F80})), "none");
    QCOMPARE(explained(floats({1e6, 1}), tensorOf<uint16_t>(DType::F16, {0x7C00, 0x3C00})), "cast from F32");
  }

  void aGgufPairsWithItsSourceInEitherOrder() {
    const TensorPtr embedding = floats({1, 2});
    const Checkpoint source =
        checkpointOf({{"model.embed_tokens.weight", embedding},
                      {"lm_head.weight", embedding},
                      {"model.layers.0.self_attn.q_proj.weight", floats({0, 1, 2, 3, 4, 5}, Shape{6, 1})}});
    const Checkpoint gguf = ggufOf(
        {{"token_embd.weight", floats({1, 2})}, {"blk.0.attn_q.weight", floats({0, 3, 1, 4, 2, 5}, Shape{6, 1})}},
        "llama");
    QCOMPARE(compared(source, gguf).countOf(Status::Renamed), 3);
    QCOMPARE(compared(gguf, source).countOf(Status::Renamed), 3);
  }

  void aKnownConversionDoesNotPassForQuantizationError() {
    const Comparison comparison = compared(checkpointOf({{"model.norm.weight", floats({0.5, 0.25})}}),
                                           ggufOf({{"output_norm.weight", floats({1.5, 1.25})}}, "gemma"));
    VERIFY_CONTAINS(describePair(comparison, comparison.pairs[0]), "adds 1");
    QCOMPARE(storyOf(comparison).headline, "1 of 1 tensor changed.");
  }

  void scaledFp8IsComparedByItsRealValues() {
    // 0x40 and 0xC8 are 2 and −4 in E4M3.
    QCOMPARE(pairsOf({{"fc.weight", floats({0.5, -1}, Shape{1, 2})}},
                     {{"fc.weight", tensorOf<uint8_t>(DType::F8_E4M3, {0x40, 0xC8}, Shape{1, 2})},
                      {"fc.weight_scale", floats({0.25}, Shape{})}}),
             Names{"fc.weight=fc.weight:same"});
  }

  void theStorySaysWhatWasFrozenAndAdded() {
    NamedTensors a;
    NamedTensors b{{"classifier.weight", floats({1})}, {"classifier.bias", floats({1})}};
    for (int layer = 0; layer < 3; ++layer) {
      for (const char* part : {"norm.weight", "mlp.up_proj.weight"}) {
        const std::string name = fmt::format("layers.{}.{}", layer, part);
        a.emplace_back(name, floats({0, 1}));
        b.emplace_back(name, floats({layer == 2 && part[0] == 'm' ? 0.6F : 0, 1}));
      }
    }
    // 0.6 / √6
    QCOMPARE(storyOf(compared(checkpointOf(a), checkpointOf(b))).text(),
             "1 of 6 tensors changed, by 24.5% overall. Unchanged: layers 0–1 and the norms. Only in B: classifier.");
  }

  void aTiedNameThatOneSideLacksIsNoLostWeight() {
    const TensorPtr shared = floats({1, 2});
    const Checkpoint tied = checkpointOf({{"encoder.embed", shared}, {"shared", shared}, {"extra", floats({7})}});
    QCOMPARE(storyOf(compared(tied, checkpointOf({{"shared", floats({1, 2})}}))).details,
             "Only in A: extra. Tied names only in A: encoder.embed.");
  }

  void nestedSettingsAreComparedByKey() {
    const auto changes = settingChanges(checkpointOf({}, Json::parse(R"({"rope": {"theta": 1, "kind": "x"}})")),
                                        checkpointOf({}, Json::parse(R"({"rope": {"kind": "x", "theta": 5}})")));
    QCOMPARE(changes.size(), 1U);
    QCOMPARE(changes[0].key + *changes[0].a + *changes[0].b, "rope.theta15");
  }

  void theDeltaIsExactAndItsLargestElementIsFound() {
    Progress progress;
    QCOMPARE(valuesOf(*deltaOf(floats({NAN, INFINITY, 1}), floats({NAN, INFINITY, -2}))), (Values{0, 0, -3}));
    const int64_t large = int64_t{1} << 60;
    QCOMPARE(valuesOf(*deltaOf(tensorOf<int64_t>(DType::I64, {large}), tensorOf<int64_t>(DType::I64, {large + 1}))),
             Values{1});
    const TensorPtr spiked = matrix(300, 300, [](int r, int c) { return r == 211 && c == 17 ? -5 : 1; });
    QCOMPARE(indexOfLargest(*spiked, progress), (Shape{211, 17}));
  }
};

WEIGHBRIDGE_TEST(ComparisonTest)

}  // namespace weighbridge::test

#include "comparison_test.moc"
