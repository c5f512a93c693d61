#include <QFileDialog>

#include "core/formats/open.h"
#include "tests/ui/window_fixture.h"
#include "ui/widgets/controls.h"

namespace weighbridge::test {

class ConvertTest : public WindowTest {
  Q_OBJECT

  void setUp() override {
    WindowTest::setUp();
    open(writeSafetensors(
        "m.safetensors", {{"net.embed", floats({1, 2})}, {"net.head", floats({1, 2})}, {"net.other", floats({1, 3})}}));
    press(Qt::Key_3, Qt::ControlModifier);
  }

  void addRename(const QString& from, const QString& to) {
    chooseFromMenu("addStep", "add_rename");
    type(from);
    fill("field_to", to);
  }

  void exportTo(const QString& path) {
    click("export");
    fill("exportPath", path);
    click("confirmExport");
  }

  static void chooseFile(const QString& name) {
    whenAsked([name](QWidget* dialog) {
      auto* field = dialog->findChild<QLineEdit*>("fileNameEdit");
      field->setText(QDir().absoluteFilePath(name));
      QTest::keyClick(field, Qt::Key_Return);
    });
  }

 private slots:
  void thePreviewFollowsTheTyping() {
    addRename("net.*", "model.*");
    QCOMPARE(columnOf("previewTable", 1), (QStringList{"model.embed", "model.head", "model.other"}));
    QCOMPARE(textOf("stepCount"), "3 tensors");
    click("undo");
    QCOMPARE(textOf("field_to"), "");
    QCOMPARE(columnOf("previewTable", 1), columnOf("previewTable", 0));
    click("redo");
    QCOMPARE(textOf("field_to"), "model.*");
  }

  void aCollisionIsShownOnItsRowsAndBlocksTheExport() {
    clickRow("previewTable", "net.other");
    press(Qt::Key_F2);
    type("net.head");
    press(Qt::Key_Return);
    VERIFY_CONTAINS(textOf("stepOutcome").toStdString(), "would both be named 'net.head'");
    QCOMPARE(columnOf("previewTable", 2).filter("step 1").size(), 2);
    QVERIFY(!visible("export")->isEnabled());
    click("stepEnabled");
    QVERIFY(visible("export")->isEnabled());
  }

  void tyingStoresOnceAndUntyingCopies() {
    clickRow("previewTable", "net.head");
    press(Qt::Key_T, Qt::ControlModifier);
    clickRow("tieNames", "net.embed");
    click("confirmTie");
    QCOMPARE(textOf("stepOutcome"), "Values are equal; saves 8 B");
    exportTo("out.safetensors");
    QCOMPARE(openCheckpoint("out.safetensors").totals().bytes, 16);
    QVERIFY(document().isExported());
    clickRow("previewTable", "net.head");
    press(Qt::Key_T, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(document().result().totals().bytes, 24);
  }

  void theSizesFollowTheFormat() {
    document().addStep({"tie", {{"alias", "net.head"}, {"to", "net.embed"}}});
    settle();
    QCOMPARE(textOf("convertCounts"), "3 tensors in → 2 written, 1 tied");
    QCOMPARE(textOf("convertSizes"), "24 B → 16 B");
    chooseFromMenu("resultFormat", "format_npz");
    QCOMPARE(textOf("convertCounts"), "3 tensors in → 3 written");
    QCOMPARE(textOf("convertSizes"), "24 B → 24 B, with ties written as copies");
    chooseFromMenu("resultFormat", "format_gguf");
    QVERIFY(textOf("convertSizes").startsWith("GGUF is written only from a GGUF"));
  }

  void aTensorThatIsSplitAndFusedAgainHasOneRow() {
    document().addSteps(
        {{"split", {{"from", "net.other"}, {"to", {"x", "y"}}}}, {"fuse", {{"from", {"y", "x"}}, {"to", "net.other"}}}},
        "Swap");
    settle();
    QCOMPARE(columnOf("previewTable"), (QStringList{"net.embed", "net.head", "net.other"}));
    QCOMPARE(visible<QAbstractItemView>("previewTable")->model()->index(2, 1).data(Qt::AccessibleTextRole),
             "net.other · rewritten");
  }

  void theTensorsOfAFusionThatIsSplitAgainHaveARowEach() {
    document().addSteps({{"fuse", {{"from", {"net.embed", "net.other"}}, {"to", "both"}}},
                         {"split", {{"from", "both"}, {"to", {"x", "y"}}}}},
                        "Both");
    settle();
    QCOMPARE(columnOf("previewTable"), (QStringList{"from 2 fused tensors", "from 2 fused tensors", "net.head"}));
    QCOMPARE(columnOf("previewTable", 1), (QStringList{"x", "y", "net.head"}));
  }

  void aStepAddedFromAnothersFieldTakesTheKeyboard() {
    chooseFromMenu("addStep", "add_drop");
    type("net.head");
    chooseFromMenu("addStep", "add_transpose");
    QVERIFY(visible("field_axes"));
    QVERIFY(visible("field_match")->hasFocus() && textOf("field_match").isEmpty());
  }

  void theExportDialogNamesWhatItWouldOverwrite() {
    writeFile("mine/notes.txt", "mine");
    click("export");
    fill("exportPath", "mine");
    QCOMPARE(textOf("exportFinding"), "○ The folder exists. Its files stay, and these are added.");
    QCOMPARE(textOf("confirmExport"), "Export");
    writeFile("old/pytorch_model.bin", "weights");
    fill("exportPath", "old");
    VERIFY_CONTAINS(textOf("exportFinding").toStdString(), "This replaces its 'pytorch_model.bin'.");
    QCOMPARE(textOf("confirmExport"), "Replace");
  }

  void aRecipeThatReplacesUnsavedStepsOffersThemBack() {
    addRename("net.*", "*");
    window->openAll({"m.safetensors"},
                    writeFile("r.json", R"({"version": 1, "steps": [{"op": "drop", "match": "net.head"}]})").c_str());
    settle();
    QCOMPARE(textOf("convertBanner"), "The recipe has replaced your unsaved steps.");
    click("bannerAction");
    QCOMPARE(namesOf(document().result()), (Names{"embed", "head", "other"}));
    QCOMPARE(textOf("convertBanner"), "(absent)");
  }

  void closingAfterAnExportAsksAboutTheSteps() {
    addRename("net.*", "*");
    exportTo("out.safetensors");
    QString question;
    whenAsked([&](QWidget* box) {
      question = box->property("text").toString();
      box->close();
    });
    press(Qt::Key_W, Qt::ControlModifier);
    QCOMPARE(question, "m.safetensors was exported, but its steps are not saved as a recipe.");
    QCOMPARE(document().recipe().size(), 1);
  }

  void tyingDifferentValuesNeedsConsent() {
    clickRow("previewTable", "net.other");
    press(Qt::Key_T, Qt::ControlModifier);
    click("confirmTie");
    VERIFY_CONTAINS(textOf("stepOutcome").toStdString(), "1 of 2 elements differ");
    click("field_discard");
    QCOMPARE(valuesOf(document().result(), "net.other"), (Values{1, 2}));
  }

  void aSavedRecipeOpensAgain() {
    addRename("net.*", "*");
    chooseFile("steps.json");
    click("saveRecipe");
    click("removeStep");
    QVERIFY(document().recipe().empty());
    chooseFile("steps.json");
    click("openRecipe");
    QCOMPARE(namesOf(document().result()), (Names{"embed", "head", "other"}));
  }

  void exportingOverTheSourceReopensItWithoutSteps() {
    addRename("net.*", "*");
    exportTo("m.safetensors");
    QVERIFY(document().recipe().empty());
    QCOMPARE(namesOf(document().source()), (Names{"embed", "head", "other"}));
  }

  void aCancelledExportWritesNothing() {
    // Sparse, and too large to be finished before the key arrives.
    const Path large = writeRawSafetensors(
        "large.safetensors", R"({"w":{"dtype":"U8","shape":[1000000000],"data_offsets":[0,1000000000]}})");
    std::filesystem::resize_file(large, std::filesystem::file_size(large) + 1'000'000'000);
    open(large);
    click("export");
    fill("exportPath", "out.safetensors");
    QTest::mouseClick(visible("confirmExport"), Qt::LeftButton);
    QTest::keyClick(window.get(), Qt::Key_Escape);
    settle();
    VERIFY_CONTAINS(textOf("convertBanner").toStdString(), "stopped");
    QCOMPARE(filesIn("."), (Names{"large.safetensors", "m.safetensors"}));
  }
};

WEIGHBRIDGE_TEST(ConvertTest)

}  // namespace weighbridge::test

#include "convert_test.moc"
