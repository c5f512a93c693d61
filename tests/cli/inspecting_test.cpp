#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class InspectingTest : public Test {
  Q_OBJECT

  static Json shown(const std::string& name, const std::string& slice = "") {
    return runCli({"show", "m.safetensors", name, "--slice", slice, "--json"}).json()["values"];
  }

  void setUp() override {
    writeSafetensors("m.safetensors", {{"cube", counting({2, 3, 4})},
                                       {"bad", floats({NAN, -INFINITY, 0.1F})},
                                       {"id", tensorOf<int64_t>(DType::I64, {(int64_t{1} << 53) + 1}, Shape{})},
                                       {"diagonal", floats({0, 3, 4, 0}, Shape{2, 2})}});
  }

 private slots:
  void showPrintsExactNestedValues() {
    QCOMPARE(shown("cube", "1:2,0:2,2:4"), Json::parse("[[[14, 15], [18, 19]]]"));
    QCOMPARE(shown("cube", ":,-1,0"), Json::parse("[8, 20]"));
    QCOMPARE(shown("cube", ":,1:1"), Json::parse("[[], []]"));
    QCOMPARE(shown("bad"), Json({"nan", "-inf", static_cast<double>(0.1F)}));
    QCOMPARE(shown("id").dump(), "9007199254740993");
    VERIFY_CONTAINS(runCli({"show", "m.safetensors", "bad"}).out, " 0.1\n");
  }

  void showPrintsASpectrum() {
    const Json found = runCli({"show", "m.safetensors", "diagonal", "--spectrum", "5", "--json"}).json();
    QCOMPARE(found["singular_values"], Json({4, 3}));
    QVERIFY(!found.contains("values"));
  }

  void showSuggestsSimilarNames() {
    const CliRun run = runCli({"show", "m.safetensors", "Diag", "--json"});
    QCOMPARE(run.exitCode, 2);
    QCOMPARE(run.out, "");
    VERIFY_CONTAINS(run.err, "'diagonal'");
  }

  void checkExitsWithOneOnAnError() {
    const CliRun run = runCli({"check", "m.safetensors"});
    QCOMPARE(run.exitCode, 1);
    VERIFY_CONTAINS(run.out, "error: bad: 1 NaN at [0]");
    QCOMPARE(runCli({"check", "m.safetensors", "--drop", "bad"}).exitCode, 0);
  }

  void manyRowsKeepTheirOrderAndTheirKindsOfNumber() {
    NamedTensors tensors;
    for (int i = 0; i < 3000; ++i) tensors.emplace_back(fmt::format("t.{}", i), floats({-1, static_cast<float>(i)}));
    writeSafetensors("many.safetensors", tensors);
    const Json rows = runCli({"stats", "many.safetensors", "--bins", "2", "--json"}).json()["tensors"];
    QCOMPARE(rows.size(), tensors.size());
    for (int i = 0; i < 3000; ++i) {
      QCOMPARE(rows[i]["name"], tensors[i].first);
      QVERIFY(rows[i]["max"].is_number_float() && rows[i]["count"].is_number_integer());
      QCOMPARE(rows[i]["histogram"], Json({{"edges", {-1, (i - 1) / 2.0, i}}, {"counts", {1, 1}}}));
    }
  }

  void jsonKeepsANameWholeAndHarmless() {
    const std::string name = "a\"\\\x1b\x7f\u009b重";
    writeSafetensors("odd.safetensors", {{name, floats({1})}});
    const CliRun run = runCli({"list", "odd.safetensors", "--json"});
    QCOMPARE(run.json()["tensors"][0]["name"], name);
    VERIFY_CONTAINS(run.out, R"(a\"\\\u001b\u007f\u009b重)");
  }

  void listDoesNotGuessAnArchitecture() {
    const Json found = runCli({"list", "m.safetensors", "--json"}).json()["architecture"];
    QCOMPARE(found["family"], "unknown");
    QVERIFY(found["layers"].is_null());
  }
};

WEIGHBRIDGE_TEST(InspectingTest)

}  // namespace weighbridge::test

#include "inspecting_test.moc"
