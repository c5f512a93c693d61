#include <QProcess>
#include <csignal>

#include "core/formats/open.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class SignalsTest : public Test {
  Q_OBJECT

  /// Signals an export as soon as it has begun to stage its output.
  static void signalAnExport(int signal) {
    exported(checkpointOf({{"old", floats({7})}}), {"place/m.npz"});
    writeHollowSafetensors("vast.safetensors", 1 << 14, 1 << 14);
    QProcess process;
    // A suite that was started in the background hands on SIGINT as ignored.
    process.setChildProcessModifier([] { std::signal(SIGINT, SIG_DFL); });
    process.start(cliProgram(), {"convert", "vast.safetensors", "place/m.npz", "--force", "--dtype", "F32"});
    while (filesIn("place").size() < 2) QVERIFY2(!process.waitForFinished(1), process.readAllStandardError());
    ::kill(static_cast<pid_t>(process.processId()), signal);
    QVERIFY(process.waitForFinished());
    QCOMPARE(valuesOf(openCheckpoint("place/m.npz"), "old"), Values{7});
  }

 private slots:
  void anInterruptedExportLeavesNothingBehind() {
    signalAnExport(SIGINT);
    QCOMPARE(filesIn("place"), Names{"m.npz"});
  }

  void theNextExportClearsWhatAKilledOneLeft() {
    signalAnExport(SIGKILL);
    QCOMPARE(filesIn("place").size(), 2U);
    exported(checkpointOf({{"w", floats({1})}}), {"place/next.pt"});
    QCOMPARE(filesIn("place"), Names({"m.npz", "next.pt"}));
  }
};

WEIGHBRIDGE_TEST(SignalsTest)

}  // namespace weighbridge::test

#include "signals_test.moc"
