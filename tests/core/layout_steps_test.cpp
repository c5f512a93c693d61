#include <numeric>
#include <random>

#include "core/edit/accounting.h"
#include "core/edit/fit.h"
#include "core/edit/splice.h"
#include "core/formats/open.h"
#include "core/io/file.h"
#include "core/io/views.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class LayoutStepsTest : public Test {
  Q_OBJECT

  std::mt19937 random_{7};

  int64_t upTo(int64_t most) { return 1 + static_cast<int64_t>(random_() % most); }
  Shape randomShape() {
    Shape shape(upTo(4));
    std::ranges::generate(shape, [&] { return upTo(5); });
    return shape;
  }
  static Checkpoint after(const Checkpoint& checkpoint, const std::vector<Json>& steps) {
    const std::string list = Json(steps).dump();
    return edited(checkpoint, list.substr(1, list.size() - 2));
  }
  static bool isSame(const Checkpoint& a, const Checkpoint& b) {
    return namesOf(a) == namesOf(b) && std::ranges::all_of(a.entries(), [&](const Entry& entry) {
             const Tensor& other = *b.find(entry.name)->tensor;
             return entry.tensor->shape() == other.shape() && storedBytesOf(*entry.tensor) == storedBytesOf(other);
           });
  }

 private slots:
  void eachStepAndItsInverseGiveBackTheSameBytes() {
    for (unsigned round = 0; round < 150; ++round) {
      Shape shape = randomShape();
      const int64_t axis = upTo(std::ssize(shape)) - 1;
      const int64_t groups = upTo(3);
      const Shape sizes{2 * groups * upTo(3), 2 * groups * upTo(2)};
      shape[axis] = sizes[0] + sizes[1];
      std::vector<int> axes(shape.size());
      std::iota(axes.begin(), axes.end(), 0);
      std::ranges::shuffle(axes, random_);
      const Checkpoint source =
          after(checkpointOf({{"w", noise(shape, round)}}), {{{"op", "cast"}, {"dtype", round % 2 ? "BF16" : "F32"}}});
      const Json parts = Json::array({"a", "b"});
      const auto shard = [&](const char* name, int rank) {
        return Json{{"op", "shard"}, {"match", name}, {"axis", axis}, {"rank", rank}, {"of", 2}, {"parts", sizes}};
      };
      const std::vector<std::vector<Json>> roundTrips{
          {{{"op", "transpose"}, {"match", "w"}, {"axes", axes}},
           {{"op", "transpose"}, {"match", "w"}, {"axes", inverseOf(axes)}}},
          {{{"op", "reshape"}, {"match", "w"}, {"shape", {2, -1}}},
           {{"op", "reshape"}, {"match", "w"}, {"shape", shape}}},
          {{{"op", "split"}, {"from", "w"}, {"to", parts}, {"axis", axis}, {"sizes", sizes}, {"groups", groups}},
           {{"op", "fuse"}, {"from", parts}, {"to", "w"}, {"axis", axis}, {"groups", groups}}},
          {{{"op", "rename"}, {"from", "*"}, {"to", "x.*"}, {"transpose", true}},
           {{"op", "rename"}, {"from", "x.*"}, {"to", "*"}, {"transpose", true}}},
          {{{"op", "cast"}, {"dtype", "F64"}}, {{"op", "cast"}, {"dtype", round % 2 ? "BF16" : "F32"}}},
          {{{"op", "tie"}, {"alias", "v"}, {"to", "w"}},
           {{"op", "untie"}, {"match", "v"}},
           {{"op", "drop"}, {"match", "w"}},
           {{"op", "rename"}, {"from", "v"}, {"to", "w"}}},
          {{{"op", "tie"}, {"alias", "v"}, {"to", "w"}},
           shard("w", 0),
           shard("v", 1),
           {{"op", "split"},
            {"from", "*"},
            {"to", {"*0", "*1"}},
            {"axis", axis},
            {"sizes", {sizes[0] / 2, sizes[1] / 2}}},
           {{"op", "fuse"}, {"from", {"w0", "v0", "w1", "v1"}}, {"to", "w"}, {"axis", axis}}}};
      for (const std::vector<Json>& steps : roundTrips)
        QVERIFY2(isSame(after(source, steps), source), Json(steps).dump().c_str());
    }
  }

  void anyBoxOfAnInterleavedTensorIsRight() {
    for (int round = 0; round < 300; ++round) {
      const int64_t groups = upTo(6);
      const int64_t first = upTo(4);
      const int64_t second = upTo(4);
      const TensorPtr whole = counting({2, groups * (first + second), 3});
      const std::vector<TensorPtr> parts = splitInto(whole, 1, {groups * first, groups * second}, groups);
      const int64_t start = upTo(groups * second) - 1;
      const Box box{{1, start, 1}, {1, upTo(groups * second - start), 1}};
      Values expected;
      for (int64_t i = start; i < start + box.extent[1]; ++i) {
        const int64_t position = i / second * (first + second) + first + i % second;
        expected.push_back(whole->count() / 2.0 + 3 * position + 1.0);
      }
      QCOMPARE(valuesOf(*sliced(parts[1], box)), expected);
      QCOMPARE(valuesOf(*sliced(fused(parts, 1, groups), box)), valuesOf(*sliced(whole, box)));
    }
  }

  void refusesWhatDoesNotAddUp() {
    const Checkpoint source =
        checkpointOf({{"0.q", counting({2, 3})}, {"0.k", counting({2, 2})}, {"1.q", counting({2, 3})}});
    VERIFY_REFUSED("'1.q' has no partner", edited(source, R"({"op": "fuse", "from": ["*.q", "*.k"], "to": "*.qk"})"));
    VERIFY_REFUSED("only along axis 0", edited(source, R"({"op": "fuse", "from": ["0.q", "0.k"], "to": "qk"})"));
    VERIFY_REFUSED("do not add up",
                   edited(source, R"({"op": "split", "from": "0.q", "to": ["a", "b"], "sizes": [1, 2]})"));
    VERIFY_REFUSED("divided evenly",
                   edited(source, R"({"op": "shard", "match": "0.q", "axis": -1, "rank": 0, "of": 2})"));
    VERIFY_REFUSED("no rank 2", edited(source, R"({"op": "shard", "match": "0.q", "axis": 0, "rank": 2, "of": 2})"));
    VERIFY_REFUSED("axes once", edited(source, R"({"op": "transpose", "match": "0.q", "axes": [0, 0]})"));
    VERIFY_REFUSED("do not fill", edited(source, R"({"op": "reshape", "match": "0.q", "shape": [4, -1]})"));
  }

  void graftKeepsTheVocabularySizeTrueAndFindsItsFileBesideTheRecipe() {
    writeSafetensors("parts/donor.safetensors",
                     {{"model.embed_tokens.weight", counting({5, 2})}, {"other", floats({1})}});
    saveRecipe({{"graft", {{"from", "parts/donor.safetensors"}, {"match", "model.*"}}}}, "parts/recipe.json");
    VERIFY_CONTAINS(readSmallFile("parts/recipe.json"), R"("donor.safetensors")");
    QCOMPARE(loadRecipe("parts/recipe.json")[0].fields["from"], "parts/donor.safetensors");
    const Checkpoint source = checkpointOf({{"model.embed_tokens.weight", counting({3, 2})}}, {{"vocab_size", 3}});
    const Checkpoint grafted =
        edited(source, R"({"op": "graft", "from": "parts/donor.safetensors", "match": "model.*"})");
    QCOMPARE(namesOf(grafted), namesOf(source));
    QCOMPARE(grafted.config()["vocab_size"], 5);
    QCOMPARE(Accounting(source, grafted, grafted.totals()).headline(), "1 tensor in, 1 added → 1 written, 1 dropped");
  }

  void conformIsLenientFilledOrStrict() {
    const Checkpoint source = checkpointOf({{"grown", floats({1, 2})}, {"extra", floats({5})}, {"head", floats({7})}});
    writeSafetensors("ref/model.safetensors",
                     {{"grown", floats({0, 0, 0})}, {"fresh", floats({3})}, {"head", floats({0})}},
                     {{"embed", "head"}});
    writeFile("ref/config.json", R"({"dtype": "float16"})");
    const Fit fit(source, openCheckpoint("ref"));
    QCOMPARE(fit.namesOf(FitStatus::Missing), Names{"fresh"});
    QCOMPARE(fit.namesOf(FitStatus::Mismatched), Names{"grown"});
    QCOMPARE(fit.namesOf(FitStatus::Unexpected), Names{"extra"});
    const Checkpoint lenient = edited(source, R"({"op": "conform", "reference": "ref"})");
    QCOMPARE(namesOf(lenient), (Names{"embed", "head"}));
    QVERIFY(lenient.find("embed")->isAlias);
    QCOMPARE(codesOf(lenient.findings()), (Names{"mismatched", "missing", "unexpected"}));
    const Checkpoint filled = edited(source, R"({"op": "conform", "reference": "ref", "fill": true})");
    QCOMPARE(valuesOf(filled, "grown"), (Values{0, 0, 0}));
    QCOMPARE(valuesOf(filled, "embed"), Values{7});
    VERIFY_REFUSED("'fresh'", edited(source, R"({"op": "conform", "reference": "ref", "strict": true})"));
    exported(filled, {"out"});
    QCOMPARE(openCheckpoint("out").config(), Json({{"dtype", "float32"}}));
  }

  void accountsForEveryTensorAndVerifiesEveryByte() {
    const Checkpoint source =
        openCheckpoint(writeSafetensors("m.safetensors", {{"q", floats({1})}, {"k", floats({2})}, {"x", floats({3})}}));
    const Checkpoint result =
        edited(source, R"({"op": "fuse", "from": ["q", "k"], "to": "qk"}, {"op": "drop", "match": "x"},
                                                {"op": "tie", "alias": "t", "to": "qk"})");
    const Accounting accounting(source, result, result.totals());
    QCOMPARE(accounting.headline(), "3 tensors in, 1 added → 1 written, 1 tied, 1 merged, 1 dropped");
    QCOMPARE(accounting.drops(), Names{"Step 2 dropped 1: 'x'."});
    Progress progress;
    exported(result, {"out.safetensors"});
    verifyWritten(result, "out.safetensors", progress);
    writeSafetensors("bad.safetensors", {{"qk", floats({1, 2.5})}, {"t", floats({1, 2})}});
    VERIFY_REFUSED("'qk' differs", verifyWritten(result, "bad.safetensors", progress));
  }
};

WEIGHBRIDGE_TEST(LayoutStepsTest)

}  // namespace weighbridge::test

#include "layout_steps_test.moc"
