#include <QProcess>

#include "core/edit/command_line.h"
#include "core/formats/open.h"
#include "tests/support/decimal_comma.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

/// Files as people save and name them, and text in them that must stay text.
class OrdinaryFilesTest : public Test {
  Q_OBJECT

  /// As Notepad saves it.
  static Path writeForWindows(const Path& path, std::string_view text) {
    return writeFile(path,
                     "\xEF\xBB\xBF" + QByteArray::fromStdString(std::string(text)).replace("\n", "\r\n").toStdString());
  }

 private slots:
  void aByteOrderMarkAndCrlfChangeNothing() {
    writeSafetensors("m/a.safetensors", {{"wte.weight", floats({1, 2}, Shape{1, 2})}});
    writeSafetensors("m/stale.safetensors", {{"other", floats({3})}});
    writeForWindows("m/model.safetensors.index.json", "{\n \"weight_map\": {\"wte.weight\": \"a.safetensors\"}\n}\n");
    writeForWindows("m/config.json", "{\n \"architectures\": [\"GPT2LMHeadModel\"],\n \"dtype\": \"float32\"\n}\n");
    writeForWindows("r.json", "{\"version\": 1,\n \"steps\": [{\"op\": \"cast\", \"dtype\": \"F16\"}]}\n");
    for (const char* source : {"m", "m/model.safetensors.index.json"}) {
      QCOMPARE(runCli({"convert", source, "out", "--recipe", "r.json", "--force"}).exitCode, 0);
      const Checkpoint written = openCheckpoint("out");
      QCOMPARE(namesOf(written), Names({"lm_head.weight", "wte.weight"}));
      QCOMPARE(written.config()["dtype"], "float16");
    }
  }

  void letterCaseDoesNotMatter() {
    writeSafetensors("m/MODEL-00001-OF-00001.SAFETENSORS", {{"w", floats({1})}});
    writeFile("m/Model.Safetensors.Index.JSON", R"({"weight_map": {"w": "model-00001-of-00001.safetensors"}})");
    writeFile("m/CONFIG.JSON", R"({"dtype": "float32"})");
    QCOMPARE(runCli({"convert", "m", "OUT.PT"}).exitCode, 0);
    QCOMPARE(openCheckpoint("OUT.PT").origin().format, "pytorch");
    QCOMPARE(runCli({"convert", "m", "m", "--dtype", "bFloat16", "--force"}).exitCode, 0);
    QCOMPARE(filesIn("m"), Names({"CONFIG.JSON", "model.safetensors"}));
    QCOMPARE(openCheckpoint("m").config()["dtype"], "bfloat16");
  }

  void aGapInShardsIsFoundInAnyCase() {
    writeSafetensors("m/MODEL-00001-OF-00002.SAFETENSORS", {{"w", floats({1})}});
    VERIFY_CONTAINS(runCli({"convert", "m", "out"}).err, "number 2 is missing");
  }

  void spacesAndOtherScriptsSurviveInPathsAndNames() {
    const std::string name = "слой 1.重み 🙂";
    std::string source = writeSafetensors("мои модели/模型 1.dat", {{name, floats({1, 2})}});
    for (const char* target : {"نموذج 2.pt", "μοντέλο 3.npz", "मॉडल 4.npytens", "폴더 5"}) {
      QCOMPARE(runCli({"convert", std::exchange(source, target), target}).exitCode, 0);
    }
    QCOMPARE(runCli({"show", source, "层.重み 🙂", "--rename", "слой {n}.*=层.*", "--json"}).json()["values"],
             Json({1, 2}));
  }

  void numbersKeepTheirPointInADecimalCommaLocale() {
    const DecimalCommaLocale german;
    QVERIFY(german.isInForce());
    writeSafetensors("a/model.safetensors", {{"w", floats({0.25, 0.75})}});
    writeSafetensors("b/model.safetensors", {{"w", floats({0.25, 1})}});
    writeFile("a/config.json", R"({"dtype": "float32", "epsilon": 1.5e-5})");
    QCOMPARE(runCli({"stats", "a", "--json"}).json()["tensors"][0]["mean"], 0.5);
    VERIFY_CONTAINS(runCli({"stats", "a"}).out, "0.75");
    QCOMPARE(runCli({"diff", "a", "b", "--atol", "0.3"}).exitCode, 0);
    QCOMPARE(runCli({"diff", "a", "b", "--atol", "0.2"}).exitCode, 1);
    // The library, in a program that has set the locale as every Qt program does.
    exported(edited(openCheckpoint("a"), R"({"op": "cast", "dtype": "F16"})"), {"out"});
    VERIFY_CONTAINS(readSmallFile("out/config.json"), "1.5e-05");
  }

  void noCommandLetsAFileSteerTheTerminal() {
    const std::string hostile = "\x1b]0;x\x07\r\xC2\x9B\xE2\x80\xAE";
    const std::string folder = "m" + hostile;
    writeSafetensors(folder + "/model.safetensors",
                     {{"h.0.w" + hostile, floats({NAN, 1})}, {"h.1.w" + hostile, floats({1, 2})}},
                     {{hostile, hostile}});
    writeFile(folder + "/config.json", dumpJson({{"model_type", hostile}, {"architectures", {hostile}}}));
    writeFile(folder + "/side" + hostile, "");
    writeSafetensors("b.safetensors", {{"other" + hostile, floats({1, 2})}});
    for (const Names& arguments : {Names{"list", folder},
                                   {"stats", folder},
                                   {"show", folder, "h.1.w" + hostile},
                                   {"show", folder, "h.1.v" + hostile},
                                   {"check", folder, "--against", "b.safetensors"},
                                   {"diff", folder, "b.safetensors"},
                                   {"suggest", folder, "b.safetensors"},
                                   {"convert", folder, "out", "--drop", "h.0.*"}}) {
      const CliRun run = runCli(arguments);
      const std::string printed = run.out + run.err;
      QVERIFY2(printed.find("\\x1b") != std::string::npos || printed.find("\\u001b") != std::string::npos,
               printed.c_str());
      for (const char* raw : {"\x1b", "\x07", "\r", "\xC2\x9B", "\xE2\x80\xAE"}) {
        QVERIFY2(printed.find(raw) == std::string::npos, arguments.front().c_str());
      }
    }
  }

  void aCopiedCommandSpellsOutControlCharactersInPaths() {
    const Path source = writeSafetensors("it's\x1b[201~\x15\n\\ é.safetensors", {{"w", floats({1})}});
    const std::string command = conversionCommand(source, {}, {"out.pt"}, false);
    QVERIFY(std::ranges::none_of(command, [](unsigned char c) { return c < ' '; }));
    const QString script = "PATH=\"$0:$PATH\"; " + QString::fromStdString(command) + " >/dev/null";
    QCOMPARE(QProcess::execute("bash", {"-c", script, QCoreApplication::applicationDirPath()}), 0);
    QCOMPARE(valuesOf(openCheckpoint("out.pt"), "w"), Values{1});
  }

  void noNameLeadsOutOfAnArchive() {
    for (const char* name : {"../w", "a/../../w", "/etc/w", "..\\w", "\\w", "C:\\w", "c:/w"}) {
      const Checkpoint named = checkpointOf({{name, floats({1})}});
      VERIFY_REFUSED("outside the archive", exported(named, {"out.npz"}));
      exported(named, {.target = "out.pt", .replace = true});
      QCOMPARE(namesOf(openCheckpoint("out.pt")), Names{name});
    }
    exported(checkpointOf({{"dense/kernel:0", floats({1})}}), {"out.npz"});
    QCOMPARE(namesOf(openCheckpoint("out.npz")), Names{"dense/kernel:0"});
  }
};

WEIGHBRIDGE_TEST(OrdinaryFilesTest)

}  // namespace weighbridge::test

#include "ordinary_files_test.moc"
