#include "core/formats/open.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class MainJobTest : public Test {
  Q_OBJECT

  void setUp() override {
    writeSafetensors("a.safetensors", {{"m.w", floats({3, 4})}, {"m.zero", floats({0, 0, 0, 1}, Shape{2, 2})}},
                     {{"m.head", "m.w"}, {"note", "kept"}});
    writeSafetensors("b.safetensors", {{"m.w", floats({3, 4.5})}, {"m.zero", floats({0, 0, 0, 1}, Shape{2, 2})}});
  }

 private slots:
  void listShowsTiesAndCountsThemOnce() {
    const Json listing = runCli({"list", "a.safetensors", "--json"}).json();
    QCOMPARE(listing["parameters"], 6);
    QCOMPARE(listing["bytes"], 24);
    QCOMPARE(listing["metadata"], Json({{"note", "kept"}}));
    QCOMPARE(listing["tensors"][0]["tied_to"], "m.w");
    VERIFY_CONTAINS(runCli({"list", "a.safetensors"}).out, "3 tensors (1 tied), 6 parameters, 24 B");
  }

  void statsReportsHistogramsOfWhatMatches() {
    const Json stats = runCli({"stats", "a.safetensors", "--match", "*.zero", "--bins", "2", "--json"}).json();
    QCOMPARE(stats["tensors"].size(), 1U);
    QCOMPARE(stats["sparsity"], 0.75);
    QCOMPARE(stats["tensors"][0]["histogram"], Json::parse(R"({"edges": [0, 0.5, 1], "counts": [3, 1]})"));
    QCOMPARE(stats["tensors"][0]["quantiles"], Json::parse(R"({"0.01": 0, "0.5": 0, "0.99": 1})"));
  }

  void statsKeepsLargeIntegersExact() {
    writeSafetensors("i.safetensors", {{"ids", tensorOf<int64_t>(DType::I64, {-1, (int64_t{1} << 53) + 1})}});
    VERIFY_CONTAINS(runCli({"stats", "i.safetensors", "--json"}).out, R"("max":9007199254740993)");
  }

  void diffExitsWithOneOnADifference() {
    const CliRun run = runCli({"diff", "a.safetensors", "b.safetensors", "--json"});
    QCOMPARE(run.exitCode, 1);
    const Json first = run.json()["tensors"][0];
    QCOMPARE(first["name"], "m.w");
    QCOMPARE(first["relative_l2"].get<double>(), 0.1);
    QCOMPARE(runCli({"diff", "a.safetensors", "b.safetensors", "--drop", "m.head", "--atol", "0.5"}).exitCode, 0);
    QCOMPARE(runCli({"diff", "a.safetensors", "b.safetensors", "--drop", "m.head", "--structure"}).exitCode, 0);
  }

  void editsApplyInTheOrderTyped() {
    QCOMPARE(runCli({"convert", "a.safetensors", "out.safetensors", "--rename", "m.w=m.v", "--keep", "m.v", "--keep",
                     "m.zero", "--strip-prefix", "m.", "--rename", "v=u", "--tie", "t=u"})
                 .exitCode,
             0);
    const Checkpoint written = openCheckpoint("out.safetensors");
    QCOMPARE(namesOf(written), (Names{"t", "u", "zero"}));
    QCOMPARE(valuesOf(written, "t"), (Values{3, 4}));
  }

  void aRefusalOrDryRunWritesNothing() {
    const CliRun refused = runCli({"convert", "a.safetensors", "b.safetensors"});
    QCOMPARE(refused.exitCode, 2);
    VERIFY_CONTAINS(refused.err, "--force");
    const CliRun dry = runCli({"convert", "a.safetensors", "out", "--drop", "m.zero", "--dry-run", "--json"});
    QCOMPARE(dry.json()["dropped"], Json::array({"m.zero"}));
    QCOMPARE(filesIn("."), (Names{"a.safetensors", "b.safetensors"}));
  }

  void badArgumentsExitWithTwo() {
    for (const Names& arguments : {Names{},
                                   {"lisp"},
                                   {"list"},
                                   {"stats", "a.safetensors", "--bins", "0"},
                                   {"diff", "a.safetensors", "b.safetensors", "--atol", "0,5"},
                                   {"list", "absent"}}) {
      const CliRun run = runCli(arguments);
      QCOMPARE(run.exitCode, 2);
      QVERIFY(run.out.empty() && !run.err.empty());
    }
  }

  void controlCharactersDoNotReachTheTerminal() {
    writeSafetensors("e.safetensors", {{"a\x1b[2J", floats({1})}}, {{"k", "\x1b]0;x\x07"}});
    const CliRun refused = runCli({"list", "e.safetensors", "--drop", "nothing"});
    const std::string printed = runCli({"list", "e.safetensors"}).out + refused.err;
    VERIFY_CONTAINS(printed, R"(a\x1b[2J)");
    QCOMPARE(printed.find('\x1b'), std::string::npos);
  }
};

WEIGHBRIDGE_TEST(MainJobTest)

}  // namespace weighbridge::test

#include "main_job_test.moc"
