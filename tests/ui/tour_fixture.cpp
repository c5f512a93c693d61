#include "tests/ui/tour_fixture.h"

#include "core/edit/step.h"
#include "tests/support/lora_fixtures.h"

namespace weighbridge::test {

void TourFixture::setUp() {
  WindowTest::setUp();
  for (const auto& [folder, value] : {std::pair("a", 1.0F), {"b", NAN}}) {
    writeSafetensors(Path(folder) / "model.safetensors", {{"conv", floats({1, 2, 3, 4, 5, 6, 7, 8}, Shape{2, 2, 2})},
                                                          {"layers.0.q.weight", floats({1, 2, value, 4}, Shape{2, 2})},
                                                          {"layers.1.q.weight", floats({1, value, 3, 4}, Shape{2, 2})},
                                                          {"q.weight", floats({4, 3, 2, 1}, Shape{2, 2})}});
  }
  writeAdapter(loraPair("q"));
}

void TourFixture::runCommand(const QString& words) {
  press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
  type(words);
  press(Qt::Key_Return);
}

void TourFixture::visitEveryPage(const std::function<void(QWidget* root)>& check) {
  const auto look = [&] {
    check(QApplication::activeModalWidget() ? QApplication::activeModalWidget() : window.get());
  };
  const auto lookAtDialog = [&](const QString& command) {
    runCommand(command);
    QVERIFY2(QApplication::activeModalWidget(), qPrintable(command));
    look();
    press(Qt::Key_Escape);
  };
  look();
  for (const char* path : {"absent", "adapter"}) {
    open(path);
    look();
    press(Qt::Key_W, Qt::ControlModifier);
  }
  look();
  open("a");
  press(Qt::Key_2, Qt::ControlModifier);
  look();
  open("b");
  for (const char* tab : {"picturesTab", "pairValuesTab", "pairFiguresTab", "settingsTab"}) {
    click(tab);
    look();
  }
  lookAtDialog("pick two");
  click("editPairing");
  look();
  press(Qt::Key_Escape);
  press(Qt::Key_1, Qt::ControlModifier);
  clickRow("tensorTree", "b");
  look();
  clickRow("tensorTree", "conv");
  for (const char* tab : {"heatmapTab", "valuesTab", "profileTab", "spectrumTab"}) {
    click(tab);
    look();
  }
  lookAtDialog("tie to");
  lookAtDialog("find command");
  lookAtDialog("file export");
  for (const StepKind* kind : allStepKinds()) {
    runCommand("add step " + QString::fromStdString(kind->title));
    QCOMPARE(document().recipe().at(0).op, kind->op);
    look();
    document().undoStack()->undo();
  }
}

}  // namespace weighbridge::test
