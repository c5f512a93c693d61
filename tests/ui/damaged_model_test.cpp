#include "tests/ui/window_fixture.h"
#include "ui/plots/layer_map.h"
#include "ui/widgets/card.h"

namespace weighbridge::test {

/// What cannot be read never passes for empty, unchanged or fitting, in any mode.
class DamagedModelTest : public WindowTest {
  Q_OBJECT

  void setUp() override {
    WindowTest::setUp();
    writeSafetensors("whole.safetensors", {{"layers.0.w", counting({2, 2})}, {"layers.1.w", counting({2, 2})}});
    std::filesystem::copy_file("whole.safetensors", "cut.safetensors");
    std::filesystem::resize_file("cut.safetensors", std::filesystem::file_size("cut.safetensors") - 4);
    writeSafetensors("sharded/1.safetensors", {{"layers.0.w", counting({2, 2})}});
    writeFile("sharded/model.safetensors.index.json",
              R"({"weight_map": {"layers.0.w": "1.safetensors", "layers.1.w": "2.safetensors"}})");
  }

 private slots:
  void aMissingShardHasUnknownSizes() {
    open("sharded");
    QCOMPARE(textOf("totals"), "2 tensors · ≥ 4 parameters · ≥ 16 B");
    QCOMPARE(columnOf("tensorTree", 3), (QStringList{"≥ 4", "≥ 4", "4", "?"}));
    QCOMPARE(visible<ui::LayerMap>()->cells().at(1).state, ui::MapCell::State::Unreadable);
  }

  void anUnreadableTensorSaysWhyOnce() {
    open("cut.safetensors");
    press(Qt::Key_F4);
    QVERIFY(textOf("tensorRemark").startsWith("Cannot be read"));
    QVERIFY(!visible("tensorFigures") && !visible("heatmap"));
    clickRow("tensorTree", "0.w");
    QVERIFY(visible("tensorFigures") && visible("heatmap"));
  }

  void aComparisonLeadsWithWhatItCouldNotRead() {
    for (const char* damaged : {"cut.safetensors", "sharded"}) {
      window->openAll({"whole.safetensors", damaged});
      settle();
      QCOMPARE(textOf("compareHeadline"), "1 tensor cannot be compared. No change in the 1 that can.");
      QCOMPARE(textOf("compareDetails"), "Not readable: layers.1.w.");
      QCOMPARE(visible<ui::LayerMap>()->cells().at(1).state, ui::MapCell::State::Unreadable);
    }
  }

  void whatIsCutOffDoesNotFit() {
    open("whole.safetensors");
    open("cut.safetensors");
    press(Qt::Key_3, Qt::ControlModifier);
    chooseFromMenu("reference", "choose_whole.safetensors");
    QCOMPARE(textOf("countFits"), "✓ 1 fit");
    QCOMPARE(textOf("countUnreadable"), "● 1 unreadable");
    QCOMPARE(columnOf("previewTable", 4), (QStringList{"✓ fits", ""}));
    QVERIFY(textOf("convertSizes").startsWith("'layers.1.w' cannot be read"));
    click("addSuggestion");
    QCOMPARE(textOf("countMissing"), "● 1 missing");
    click("export");
    QCOMPARE(textOf("exportFinding"), "▲ It does not quite fit whole.safetensors: 1 missing.");
  }
};

WEIGHBRIDGE_TEST(DamagedModelTest)

}  // namespace weighbridge::test

#include "damaged_model_test.moc"
