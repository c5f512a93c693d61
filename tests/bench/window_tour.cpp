#include <QHeaderView>
#include <QTimer>
#include <QTreeView>

#include "tests/bench/window_scenes.h"
#include "tests/ui/inspect_fixture.h"
#include "ui/plots/heatmap_view.h"
#include "ui/tree/tensor_tree.h"
#include "ui/widgets/text.h"

namespace weighbridge::test {
namespace {

/// Three frames.
constexpr double kLongestStall = 0.05;

/// Notes the longest time for which the event loop does not come round.
class StallWatch {
 public:
  StallWatch() {
    beat_.setTimerType(Qt::PreciseTimer);
    beat_.callOnTimeout([this] {
      const Moment now = Moment::now();
      longest.wall = std::max(longest.wall, now.wall - last_.wall);
      longest.cpu = std::max(longest.cpu, now.cpu - last_.cpu);
      last_ = now;
    });
    beat_.start(1);
  }

  struct Moment {
    static Moment now() {
      timespec used{};
      clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
      return {secondsNow(), static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9};
    }

    double wall = 0;
    /// Of this thread alone, which other programs on the machine hardly disturb.
    double cpu = 0;
  } longest;

 private:
  Moment last_ = Moment::now();
  QTimer beat_;
};

class Tour : public InspectFixture {
 public:
  bool play(const QString& a, const QString& b) {
    setUp();
    window->showNormal();
    window->resize(kBenchWindow);
    settle();
    fmt::print("| Action | Seconds | Longest stall, ms | In CPU time | MB after it |\n|---|--:|--:|--:|--:|\n");
    time("Open", [&] { open(ui::toPath(a)); });
    const std::vector<Entry>& entries = document().shown().entries();
    if (entries.empty()) throw Error("{} has no tensors. {}", a.toStdString(), document().failure().toStdString());
    someName_ = QString::fromStdString(entries[entries.size() / 2].name);
    browseTree();
    browseFlatList();
    edit();
    compareWith(b);
    time("Close both tabs", [&] {
      press(Qt::Key_W, Qt::ControlModifier);
      press(Qt::Key_W, Qt::ControlModifier);
    });
    fmt::print("\nPeak memory: {:.0f} MB\n", megabytesOf("VmHWM:"));
    return isSmooth_;
  }

 private:
  void browseTree() {
    time("Expand and collapse", [&] {
      for (int level = 0; level < 12; ++level) press(level % 2 == 0 ? Qt::Key_Right : Qt::Key_Down);
      for (const Qt::Key key : {Qt::Key_Home, Qt::Key_Left, Qt::Key_Right}) press(key);
    });
    time("Expand all", [&] { press(Qt::Key_Asterisk); });
    time("Filter the tree", [&] { filter("treeFilter"); });
    time("Sort the tree", [&] { sort(); });
    time("Fold repeats", [&] {
      click("foldRepeats");
      click("tensorTree");
      for (const Qt::Key key : {Qt::Key_End, Qt::Key_Right, Qt::Key_End}) press(key);
      click("foldRepeats");
    });
  }

  void browseFlatList() {
    time("Show the flat list", [&] { chooseFromMenu("treeView", "flatList"); });
    time("Sort the flat list", [&] { sort(); });
    time("Filter the flat list", [&] { filter("treeFilter"); });
    time("Select", [&] {
      click("tensorTree");
      for (const Qt::Key key : {Qt::Key_Home, Qt::Key_End, Qt::Key_PageUp, Qt::Key_Up}) press(key);
    });
    time("Type in the list", [&] {
      typeAtPace("q");
      fill("treeFilter", {});
    });
    time("Zoom", [&] {
      QTest::mouseClick(need(visible<ui::HeatmapView>()), Qt::LeftButton);
      typeAtPace("+++--0");
    });
    time("Tie to…", [&] {
      press(Qt::Key_T, Qt::ControlModifier);
      filter("tieFilter");
      click("cancel");
    });
  }

  void edit() {
    time("Switch to Convert", [&] { press(Qt::Key_3, Qt::ControlModifier); });
    time("Type a rename pattern", [&] {
      chooseFromMenu("addStep", "add_rename");
      typeAtPace(someName_.left(5) + "*\tnew.*");
      if (document().result().find(someName_.toStdString())) throw Error("Nothing was renamed.");
    });
    time("Filter the preview", [&] { filter("previewFilter"); });
    time("Inspect the result", [&] { press(Qt::Key_1, Qt::ControlModifier); });
    time("Undo", [&] {
      while (document().undoStack()->canUndo()) press(Qt::Key_Z, Qt::ControlModifier);
    });
  }

  void compareWith(const QString& other) {
    time("Open a second and compare", [&] {
      window->openAll({other});
      while (document().state() == ui::Document::State::Opening) QTest::qWait(1);
      press(Qt::Key_2, Qt::ControlModifier);
    });
    time("Filter the pairs", [&] { filter("pairFilter"); });
    time("Step through the pairs", [&] {
      click("pairTable");
      for (const Qt::Key key : {Qt::Key_End, Qt::Key_PageUp, Qt::Key_F8}) press(key);
    });
    time("Show the pairs as a tree", [&] { choose("pairLayout", 1); });
    time("Fold the pairs", [&] { choose("pairLayout", 2); });
    time("Pick two tensors", [&] {
      click("pickTwo");
      filter("firstFilter");
      click("confirm");
    });
    time("Switch modes and tabs", [&] {
      for (const Qt::Key key : {Qt::Key_1, Qt::Key_Tab, Qt::Key_3, Qt::Key_2}) press(key, Qt::ControlModifier);
    });
  }

  /// Until all that the action started has ended.
  void time(const char* title, const std::function<void()>& action) {
    const StallWatch watch;
    const double start = secondsNow();
    action();
    settle();
    const double seconds = secondsNow() - start;
    // What is freed or painted a moment later counts too.
    QTest::qWait(700);
    if (QTest::currentTestFailed()) throw Error("The window lacks a control for: {}.", title);
    const bool isSmooth = watch.longest.wall <= kLongestStall;
    isSmooth_ &= isSmooth;
    fmt::print("| {0} | {1:.2f} | {2}{3:.0f}{2} | {4:.0f} | {5:.0f} |\n", title, seconds, isSmooth ? "" : "**",
               watch.longest.wall * 1000, watch.longest.cpu * 1000, megabytesOf("VmRSS:"));
    std::fflush(stdout);
  }

  /// As quickly as a good typist, and without waiting for the window.
  static void typeAtPace(const QString& text) {
    for (const QChar character : text) {
      QWidget* completions = QApplication::activePopupWidget();
      if (completions && character == '\t') completions->close();
      QTest::keyClick(need(QApplication::focusWidget()), character.toLatin1());
      QTest::qWait(100);
    }
    if (QWidget* completions = QApplication::activePopupWidget()) completions->close();
    settle();
  }

  void filter(const char* field) {
    click(field);
    typeAtPace(someName_.right(10));
    fill(field, {});
  }

  void sort() {
    const QHeaderView* header = need(visible<QTreeView>("tensorTree"))->header();
    using enum ui::TreeColumn;
    for (const ui::TreeColumn column : {Name, Shape, Params, Zeros, Values}) {
      QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                        {header->sectionViewportPosition(static_cast<int>(column)) + 20, 8});
      settle();
    }
  }

  template <class Widget>
  static Widget* need(Widget* widget) {
    if (!widget) throw Error("The window does not show what the benchmark expects.");
    return widget;
  }

  QString someName_;
  bool isSmooth_ = true;
};

}  // namespace

bool playTour(const QString& a, const QString& b) {
  return Tour().play(a, b);
}

}  // namespace weighbridge::test
