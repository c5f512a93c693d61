#include "tests/bench/window_scenes.h"

#include <QPushButton>
#include <QTimer>
#include <QTreeView>
#include <chrono>
#include <fstream>

#include "core/kernels/moments.h"
#include "tests/ui/window_fixture.h"
#include "ui/plots/heatmap_view.h"
#include "ui/widgets/theme.h"

namespace weighbridge::test {
namespace {

/// Each scene ends when its result has been painted.
class Scenes : public WindowTest {
 public:
  double launch(const QStringList& paths) {
    ui::Theme::instance().restore();
    window = std::make_unique<ui::MainWindow>();
    window->openAll(paths);
    window->showNormal();
    window->resize(kBenchWindow);
    return paintedAt([&](QObject* widget) { return paths.isEmpty() || isFilledTree(widget); });
  }

  double statistics(const QStringList& paths) {
    const double start = startOpening(paths);
    const auto isMeasured = [](const Entry& entry) { return entry.tensor->memo().find<Moments>() != nullptr; };
    size_t measured = 0;
    const auto isDone = [&](QObject* widget) {
      if (!isFilledTree(widget)) return false;
      const std::vector<Entry>& entries = document().shown().entries();
      // Looking at each of very many tensors would be a large part of what is timed.
      while (measured < entries.size() && isMeasured(entries[measured])) measured += 1 + entries.size() / 1000;
      return measured >= entries.size();
    };
    return paintedAt(isDone) - start;
  }

  double comparison(const QStringList& paths) {
    const double start = startOpening(paths);
    const auto* report = window->findChild<QPushButton*>("saveReport");
    const auto* table = window->findChild<QAbstractItemView*>("pairTable");
    const auto isDone = [&](QObject* widget) {
      return widget == table->viewport() && table->model()->rowCount() > 0 && report->isEnabled();
    };
    return paintedAt(isDone) - start;
  }

  double heatmap(const QStringList& paths) {
    startOpening(paths);
    settle();
    const double start = secondsNow();
    QTest::keyClick(visible("tensorTree"), Qt::Key_End);
    const auto isDone = [](QObject* widget) {
      const auto* view = qobject_cast<ui::HeatmapView*>(widget);
      return view && view->frame();
    };
    return paintedAt(isDone) - start;
  }

 private:
  static bool isFilledTree(QObject* viewport) {
    const auto* tree = qobject_cast<QTreeView*>(viewport->parent());
    return tree && tree->model()->rowCount() > 0;
  }

  double startOpening(const QStringList& paths) {
    setUp();
    window->showNormal();
    window->resize(kBenchWindow);
    settle();
    const double start = secondsNow();
    window->openAll(paths);
    return start;
  }

  double paintedAt(std::function<bool(QObject* widget)> isAwaited) {
    isAwaited_ = std::move(isAwaited);
    qApp->installEventFilter(this);
    QTimer::singleShot(std::chrono::minutes(5), &waiting_, [this] { waiting_.exit(1); });
    if (waiting_.exec() != 0) throw Error("The window never showed the result.");
    qApp->removeEventFilter(this);
    return secondsNow();
  }

  bool eventFilter(QObject* widget, QEvent* event) override {
    if (event->type() == QEvent::Paint && isAwaited_(widget)) waiting_.quit();
    return false;
  }

  std::function<bool(QObject*)> isAwaited_;
  QEventLoop waiting_;
};

}  // namespace

double secondsNow() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double megabytesOf(const char* key) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != key;) continue;
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

void playScene(const QString& name, const QStringList& paths) {
  const std::map<QString, double (Scenes::*)(const QStringList&)> plays{{"launch", &Scenes::launch},
                                                                        {"statistics", &Scenes::statistics},
                                                                        {"comparison", &Scenes::comparison},
                                                                        {"heatmap", &Scenes::heatmap}};
  Scenes scenes;
  const double seconds = (scenes.*plays.at(name))(paths);
  while (!ui::JobCenter::instance().running().empty()) QTest::qWait(10);
  fmt::print("{} {}\n", seconds, megabytesOf("VmHWM:"));
}

}  // namespace weighbridge::test
