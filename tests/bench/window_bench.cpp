// Times the window beside the command line, and prints Markdown tables. Exits 1 if a goal is missed.

#include <QApplication>
#include <QFileInfo>
#include <QProcess>
#include <QScopeGuard>
#include <QTemporaryDir>
#include <functional>

#include "core/base/error.h"
#include "core/io/parallel.h"
#include "tests/bench/window_scenes.h"
#include "ui/jobs/job_center.h"

namespace weighbridge::test {
namespace {

constexpr const char* kUsage = R"(Usage: window-bench MODEL TUNED_MODEL ONE_TENSOR MANY TUNED_MANY
  MODEL, TUNED_MODEL  two large checkpoints that differ
  ONE_TENSOR          a file with a single matrix of about 250 MB
  MANY, TUNED_MANY    two checkpoints of 500,000 tensors that differ
The window is drawn off screen unless QT_QPA_PLATFORM says otherwise.
)";

/// Returns the exit code, which is 0 or 1.
int runToEnd(QProcess& process, const QString& program, const QStringList& arguments) {
  process.start(program, arguments);
  if (process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit && process.exitCode() < 2) {
    return process.exitCode();
  }
  throw Error("{} {} failed. {}", program.toStdString(), arguments.join(' ').toStdString(),
              process.readAllStandardError().toStdString());
}

double secondsOfCli(const QStringList& arguments) {
  QProcess cli;
  cli.setStandardOutputFile(QProcess::nullDevice());
  const double start = secondsNow();
  runToEnd(cli, CLI_PROGRAM, arguments);
  return secondsNow() - start;
}

double secondsToRead(const QString& path) {
  constexpr int64_t kChunk = 1 << 16;
  const int64_t chunksEach = QFileInfo(path).size() / kChunk / workerCount() + 1;
  const double start = secondsNow();
  parallelFor(workerCount(), [&](int64_t worker) {
    QFile file(path);
    file.open(QIODevice::ReadOnly | QIODevice::Unbuffered);
    file.seek(worker * chunksEach * kChunk);
    std::vector<char> buffer(kChunk);
    for (int64_t i = 0; i < chunksEach; ++i) file.read(buffer.data(), kChunk);
  });
  return secondsNow() - start;
}

struct SceneTiming {
  double seconds;
  double megabytes;
};

SceneTiming timingOf(const QStringList& scene) {
  QProcess child;
  const double start = secondsNow();
  runToEnd(child, QCoreApplication::applicationFilePath(), QStringList("--scene") + scene);
  const QByteArrayList figures = child.readAllStandardOutput().trimmed().split(' ');
  return {figures.front().toDouble() - (scene.front() == "launch" ? start : 0), figures.back().toDouble()};
}

double medianOf(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// Prints the scene's row, and returns whether it took at most `goal` times its limit.
bool race(const std::string& title, const QStringList& scene, const std::function<double()>& limit, double goal) {
  constexpr int kRounds = 5;
  for (const QString& path : scene.mid(1)) secondsToRead(path);
  std::vector<double> seconds;
  std::vector<double> limits;
  double megabytes = 0;
  for (int round = 0; round < kRounds; ++round) {
    const SceneTiming timing = timingOf(scene);
    seconds.push_back(timing.seconds);
    megabytes = std::max(megabytes, timing.megabytes);
    limits.push_back(limit());
  }
  const double ratio = medianOf(seconds) / medianOf(limits);
  fmt::print("| {0} | {1:.3f} | {2:.0f} | {3:.3f} | {4}{5:.2f}{4} | {6} |\n", title, medianOf(seconds), megabytes,
             medianOf(limits), ratio <= goal ? "" : "**", ratio, goal);
  std::fflush(stdout);
  return ratio <= goal;
}

bool racePair(const std::string& title, const QString& a, const QString& b) {
  const auto listAndStart = [&] { return secondsOfCli({"list", a}) + timingOf({"launch"}).seconds; };
  bool met = race("Launch to the tree, " + title, {"launch", a}, listAndStart, 2);
  met &= race("Statistics, " + title, {"statistics", a}, [&] { return secondsOfCli({"stats", a, "--json"}); }, 1.2);
  met &=
      race("Comparison, " + title, {"comparison", a, b}, [&] { return secondsOfCli({"diff", a, b, "--json"}); }, 1.2);
  return met;
}

bool raceAll(const QStringList& paths) {
  fmt::print("| Job | Seconds | Peak MB | Limit, seconds | × limit | Goal |\n|---|--:|--:|--:|--:|--:|\n");
  bool met = racePair("large model", paths[0], paths[1]);
  met &= race("First heatmap", {"heatmap", paths[2]}, [&] { return secondsToRead(paths[2]); }, 3);
  met &= racePair("many tensors", paths[3], paths[4]);
  fmt::print("\n");
  std::fflush(stdout);
  QProcess tour;
  tour.setProcessChannelMode(QProcess::ForwardedChannels);
  return runToEnd(tour, QCoreApplication::applicationFilePath(), {"--scene", "tour", paths[3], paths[4]}) == 0 && met;
}

bool playInWindow(int argc, char** argv) {
  // Settings and recovery files stay out of the user's home.
  const QTemporaryDir home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "HF_HUB_CACHE"}) {
    qputenv(variable, QFile::encodeName(home.path()));
  }
  if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "default.warning=false");
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("Weighbridge");
  const auto stopJobs = qScopeGuard([] { ui::JobCenter::instance().stopAndWait(); });
  const QStringList scene = QApplication::arguments().mid(2);
  if (scene.front() == "tour") return playTour(scene.value(1), scene.value(2));
  playScene(scene.front(), scene.mid(1));
  return true;
}

}  // namespace
}  // namespace weighbridge::test

int main(int argc, char** argv) try {
  using namespace weighbridge::test;
  if (argc > 2 && argv[1] == std::string_view("--scene")) return playInWindow(argc, argv) ? 0 : 1;
  if (argc != 6) throw weighbridge::Error("{}", kUsage);
  const QCoreApplication application(argc, argv);
  return raceAll(QCoreApplication::arguments().mid(1)) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
