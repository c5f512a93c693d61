#include <QProcess>

#include "core/edit/command_line.h"
#include "core/formats/open.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class EditingTest : public Test {
  Q_OBJECT

  void setUp() override {
    writeSafetensors("m.safetensors", {{"module.a.weight", counting({2, 3})}, {"module.big", floats({70000})}});
    writeSafetensors("ref.safetensors", {{"a.weight", noise({3, 2}, 1)}, {"big", floats({0})}});
  }

 private slots:
  void aSuggestedRecipeMakesCheckPass() {
    const CliRun before =
        runCli({"check", "m.safetensors", "--preset", "unwrap", "--against", "ref.safetensors", "--json"});
    QCOMPARE(before.exitCode, 1);
    QCOMPARE(before.json()["mismatched"], Json::array({"a.weight"}));
    writeFile("recipe.json", runCli({"suggest", "m.safetensors", "ref.safetensors", "--json"}).out);
    QCOMPARE(runCli({"check", "m.safetensors", "--recipe", "recipe.json", "--against", "ref.safetensors"}).exitCode, 0);
  }

  void aDryRunSettlesOverflow() {
    const CliRun run = runCli({"convert", "m.safetensors", "out.safetensors", "--dtype", "half", "--dry-run"});
    QCOMPARE(run.exitCode, 2);
    VERIFY_CONTAINS(run.err, "'module.big'");
  }

  void everyFormatVerifies() {
    for (const char* out : {"out.safetensors", "out.pt", "out.npz", "out.npytens", "folder"}) {
      const CliRun run = runCli({"convert", "m.safetensors", out, "--tie", "head=module.a.weight", "--verify"});
      VERIFY_CONTAINS(run.out + run.err, "Verified");
    }
    VERIFY_CONTAINS(runCli({"convert", "m.safetensors", "one.npy", "--keep", "*.big", "--verify"}).out, "Verified");
  }

  void aCopiedCommandSurvivesTheShell() {
    const std::string awkward = "it's \"$HOME\" `x`; a=b";
    const Recipe recipe{{"keep", {{"match", "module.*"}}},
                        {"keep", {{"match", "*.weight"}}},
                        {"drop", {{"match", "*"}, {"enabled", false}}},
                        {"rename", {{"from", "module.*"}, {"to", awkward + ".*"}}},
                        {"rename", {{"from", awkward + ".*"}, {"to", "-\n" + awkward}, {"transpose", true}}}};
    const std::string command = conversionCommand("m.safetensors", recipe, {"the result.safetensors"}, true);
    QCOMPARE(command.find('\n'), std::string::npos);
    QProcess shell;
    shell.start(
        "sh", {"-c", "PATH=\"$0:$PATH\"; " + QString::fromStdString(command), QCoreApplication::applicationDirPath()});
    QVERIFY(shell.waitForFinished());
    QCOMPARE(shell.readAllStandardError(), "");
    const Checkpoint written = openCheckpoint("the result.safetensors");
    QCOMPARE(namesOf(written), Names{"-\n" + awkward});
    QCOMPARE(valuesOf(*written.entries()[0].tensor), (Values{0, 3, 1, 4, 2, 5}));
  }
};

WEIGHBRIDGE_TEST(EditingTest)

}  // namespace weighbridge::test

#include "editing_test.moc"
