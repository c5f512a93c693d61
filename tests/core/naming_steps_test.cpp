#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class NamingStepsTest : public Test {
  Q_OBJECT

  /// "head" is an alias of "embed".
  static Checkpoint model() {
    const TensorPtr shared = floats({1, 2});
    return checkpointOf({{"embed", shared},
                         {"head", shared},
                         {"h.0.w", floats({3, 4})},
                         {"h.1.w", floats({1, 2})},
                         {"norm", floats({5})}});
  }

  static std::string storedName(const Checkpoint& checkpoint, std::string_view name) {
    return checkpoint.stored(*checkpoint.find(name)).name;
  }

 private slots:
  void keepAndDropAreComplements() {
    QCOMPARE(namesOf(edited(model(), R"({"op": "keep", "match": ["h.*", "norm"]})")),
             (Names{"h.0.w", "h.1.w", "norm"}));
    const Checkpoint rest = edited(model(), R"({"op": "drop", "match": ["h.*", "norm"]})");
    QCOMPARE(namesOf(rest), (Names{"embed", "head"}));
    QCOMPARE(rest.parts().dropped.size(), 3);
  }

  void anAliasTakesOverDroppedData() {
    const Checkpoint result = edited(model(), R"({"op": "drop", "match": "embed"})");
    QCOMPARE(storedName(result, "head"), "head");
    QCOMPARE(valuesOf(result, "head"), (Values{1, 2}));
  }

  void matchingNothingIsAnErrorUnlessOptional() {
    VERIFY_REFUSED("'absent'", edited(model(), R"({"op": "drop", "match": "absent"})"));
    QCOMPARE(namesOf(edited(model(), R"({"op": "keep", "match": "absent", "optional": true})")), namesOf(model()));
    QCOMPARE(namesOf(edited(model(), R"({"op": "drop", "match": "*", "enabled": false})")), namesOf(model()));
  }

  void renamesHappenAtOnceAndTiesFollow() {
    const Checkpoint swapped = edited(checkpointOf({{"a.b", floats({1})}, {"b.a", floats({2})}}),
                                      R"({"op": "rename", "from": "{x}.{y}", "to": "{y}.{x}"})");
    QCOMPARE(valuesOf(swapped, "a.b"), Values{2});
    QCOMPARE(storedName(edited(model(), R"({"op": "rename", "from": "embed", "to": "wte"})"), "head"), "wte");
  }

  void namesMayNotCollide() {
    VERIFY_REFUSED("'h.1.w'", edited(model(), R"({"op": "rename", "from": "h.*", "to": "one"})"));
    VERIFY_REFUSED("'norm'", edited(model(), R"({"op": "rename", "from": "h.0.w", "to": "norm"})"));
  }

  void aRenameTransposesOnlyMatrices() {
    const Checkpoint result = edited(checkpointOf({{"w", counting({2, 3})}, {"c", counting({1, 2, 2})}}),
                                     R"({"op": "rename", "from": "*", "to": "*_t", "transpose": true})");
    QCOMPARE(valuesOf(result, "w_t"), (Values{0, 3, 1, 4, 2, 5}));
    QCOMPARE(result.find("c_t")->tensor->shape(), (Shape{1, 2, 2}));
  }

  void tyingAddsANameOrReplacesAnEqualTensor() {
    QCOMPARE(storedName(edited(model(), R"({"op": "tie", "alias": "new", "to": "head"})"), "new"), "embed");
    const Checkpoint result = edited(model(), R"({"op": "tie", "alias": "h.1.w", "to": "embed"})");
    QCOMPARE(storedName(result, "h.1.w"), "embed");
    QCOMPARE(result.totals().parameters, 5);
  }

  void tyingLosesValuesOnlyOnRequest() {
    VERIFY_REFUSED("discard", edited(model(), R"({"op": "tie", "alias": "embed", "to": "h.0.w"})"));
    VERIFY_REFUSED("one shape", edited(model(), R"({"op": "tie", "alias": "norm", "to": "embed", "discard": true})"));
    const Checkpoint result = edited(model(), R"({"op": "tie", "alias": "embed", "to": "h.0.w", "discard": true})");
    QCOMPARE(valuesOf(result, "embed"), (Values{3, 4}));
    QCOMPARE(valuesOf(result, "head"), (Values{1, 2}));
  }

  void untyingCopies() {
    const Checkpoint result = edited(model(), R"({"op": "untie", "match": "*"})");
    QVERIFY(result.totals().aliases == 0 && result.totals().parameters == 9);
    QCOMPARE(valuesOf(result, "head"), (Values{1, 2}));
    VERIFY_REFUSED("No alias", edited(model(), R"({"op": "untie", "match": "norm"})"));
  }

  void mistakesInARecipeAreNamed() {
    VERIFY_REFUSED("not a recipe", parseRecipe("[]", "r"));
    VERIFY_REFUSED("version 2", parseRecipe(R"({"version": 2, "steps": []})", "r"));
    VERIFY_REFUSED("'extra'", parseRecipe(R"({"version": 1, "steps": [], "extra": 1})", "r"));
    VERIFY_REFUSED("Step 2", edited(model(), R"({"op": "drop", "match": "norm"}, {"match": "x"})"));
    VERIFY_REFUSED("'dorp'", edited(model(), R"({"op": "dorp"})"));
    VERIFY_REFUSED("'mach'", edited(model(), R"({"op": "drop", "mach": "x"})"));
    VERIFY_REFUSED("'to' is missing", edited(model(), R"({"op": "rename", "from": "x"})"));
    VERIFY_REFUSED("true or false", edited(model(), R"({"op": "drop", "match": "x", "optional": "yes"})"));
    VERIFY_REFUSED("twice", edited(model(), R"({"op": "drop", "match": "x", "match": "norm"})"));
  }

  void aSavedRecipeLoadsAgainWithPathsRelativeToIt() {
    const Recipe recipe = parseRecipe(
        "\xEF\xBB\xBF{\"version\": 1,\r\n"
        R"("steps": [{"op": "drop", "match": "é\u001b"}, {"op": "graft", "from": "other.pt", "match": "*"}]})",
        "r");
    std::filesystem::create_directory("recipes");
    saveRecipe(recipe, "recipes/r.json");
    const Recipe loaded = loadRecipe("recipes/r.json");
    QVERIFY(loaded[0] == recipe[0]);
    QCOMPARE(loaded[1].fields["from"].get<std::string>(), "recipes/../other.pt");
  }
};

WEIGHBRIDGE_TEST(NamingStepsTest)

}  // namespace weighbridge::test

#include "naming_steps_test.moc"
