#include <random>

#include "core/edit/evaluation.h"
#include "tests/ui/window_fixture.h"

namespace weighbridge::test {

/// Acts faster than any job can finish, and then checks that what is shown is what was last asked for.
class RandomActionsTest : public WindowTest {
  Q_OBJECT

  static void writeModel(const Path& path, unsigned seed) {
    NamedTensors tensors;
    for (int layer = 0; layer < 4; ++layer) {
      tensors.emplace_back(fmt::format("layers.{}.fc.weight", layer), noise({200, 300}, seed + layer));
      tensors.emplace_back(fmt::format("layers.{}.fc.bias", layer), noise({200}, seed + layer));
    }
    tensors.emplace_back("odd", floats({NAN, INFINITY, 0, 1}, Shape{1, 2, 2}));
    tensors.emplace_back("empty", floats({}, Shape{0, 3}));
    tensors.emplace_back("scalar", floats({1}, Shape{}));
    writeSafetensors(path, tensors, {{"head", "layers.0.fc.weight"}});
  }

  void clickARow(std::mt19937& random) {
    for (QAbstractItemView* view : window->findChildren<QAbstractItemView*>()) {
      const bool listsTensors = QStringList{"tensorTree", "pairTable", "previewTable"}.contains(view->objectName());
      if (!listsTensors || !view->isVisible()) continue;
      return QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, QPoint(90, static_cast<int>(random() % 300)));
    }
  }

  void act(std::mt19937& random) {
    static const std::vector<QKeyCombination> kKeys{
        Qt::CTRL | Qt::Key_1, Qt::CTRL | Qt::Key_2, Qt::CTRL | Qt::Key_3,   Qt::CTRL | Qt::Key_Z, Qt::CTRL | Qt::Key_Y,
        Qt::Key_Delete,       Qt::Key_Escape,       Qt::CTRL | Qt::Key_Tab, Qt::Key_Down,         Qt::Key_Asterisk,
        Qt::Key_F5,           Qt::Key_F8,           Qt::ALT | Qt::Key_Left};
    ui::Workspace& workspace = window->workspace();
    const unsigned choice = random() % 20;
    if (choice < 2 || !workspace.current()) {
      window->openAll({QString("%1.safetensors").arg(random() % 3)});
    } else if (choice == 2) {
      workspace.close(workspace.current());
    } else if (choice < 9) {
      clickARow(random);
    } else {
      const QKeyCombination key = kKeys[random() % kKeys.size()];
      QTest::keyClick(QApplication::focusWidget() ? QApplication::focusWidget() : window.get(), key.key(),
                      key.keyboardModifiers());
    }
    QTest::qWait(static_cast<int>(random() % 3));
  }

 private slots:
  void theWindowSurvivesAndEndsUpRight() {
    for (unsigned seed = 0; seed < 3; ++seed) writeModel(fmt::format("{}.safetensors", seed), seed);
    std::mt19937 random(8);
    for (int round = 0; round < 4; ++round) {
      for (int i = 0; i < 50; ++i) act(random);
      open("0.safetensors");
      press(Qt::Key_F5);
      press(Qt::Key_1, Qt::ControlModifier);
      Progress progress;
      const Checkpoint expected = evaluate({document().source()}, document().recipe(), progress).result();
      QCOMPARE(namesOf(document().shown()), namesOf(expected));
      for (const Entry& entry : expected.entries()) document().select(ui::Selection::tensor(entry.name));
      settle();
      if (!expected.entries().empty()) QCOMPARE(textOf("tensorTitle").toStdString(), expected.entries().back().name);
    }
    // Quitting in the middle of it all is the last action.
    for (int i = 0; i < 20; ++i) act(random);
  }
};

WEIGHBRIDGE_TEST(RandomActionsTest)

}  // namespace weighbridge::test

#include "random_actions_test.moc"
