#include <QClipboard>
#include <QContextMenuEvent>
#include <QMenu>
#include <QTextDocumentFragment>

#include "core/formats/open.h"
#include "tests/ui/window_fixture.h"
#include "ui/convert/field_text.h"

namespace weighbridge::test {

/// Convert with a reference, presets, suggestions and casts.
class FittingTest : public WindowTest {
  Q_OBJECT

  enum Column { Before, After, ShapeAndType, Rounding, Against };

  void setUp() override {
    WindowTest::setUp();
    NamedTensors base{{"model.embed_tokens.weight", noise({6, 4}, 1)}};
    NamedTensors training{{"state_dict.module.embed.weight", noise({6, 4}, 1)},
                          {"optimizer.state.0.exp_avg", floats({70000, 1e-9F})}};
    for (int layer = 0; layer < 2; ++layer) {
      base.emplace_back(fmt::format("model.layers.{}.down_proj.weight", layer), noise({2, 3}, 2 + layer));
      training.emplace_back(fmt::format("state_dict.module.blocks.{}.fc2.weight", layer), counting({3, 2}));
    }
    writeSafetensors("base/model.safetensors", base);
    writeFile("base/config.json", R"({"architectures": ["LlamaForCausalLM"], "dtype": "float32"})");
    open("base");
    open(writeSafetensors("last.safetensors", training));
    press(Qt::Key_3, Qt::ControlModifier);
  }

  std::string suggestion() const {
    return QTextDocumentFragment::fromHtml(textOf("suggestion")).toPlainText().toStdString();
  }

 private slots:
  void aTrainingCheckpointBecomesAShardedFolder() {
    chooseFromMenu("reference", "choose_base");
    QCOMPARE(textOf("countMissing"), "● 4 missing");
    VERIFY_CONTAINS(suggestion(), "unwrap");
    click("addSuggestion");
    VERIFY_CONTAINS(suggestion(), "blocks.{n}.fc2.* to model.layers.{n}.down_proj.* and transpose");
    click("addAllSuggestions");
    QCOMPARE(textOf("countFits"), "✓ 4 fit");
    VERIFY_CONTAINS(suggestion(), "config and tokenizer");
    press(Qt::Key_Return, Qt::ControlModifier);
    chooseFromMenu("addStep", "add_cast");
    QCOMPARE(textOf("convertCounts"), "4 tensors in, 1 added → 3 written, 1 tied, 1 dropped");

    chooseFromMenu("resultFormat", "format_folder");
    click("export");
    fill("exportPath", "out");
    fill("shardSize", "50");
    click("verify");
    VERIFY_CONTAINS(textOf("exportAccounting").toStdString(), "Step 1 dropped 1: 'optimizer.state.0.exp_avg'");
    click("confirmExport");
    VERIFY_CONTAINS(textOf("convertBanner").toStdString(), "Verified");
    const Checkpoint written = openCheckpoint("out");
    QCOMPARE(written.origin().files.size(), 2U);
    QCOMPARE(written.config()["dtype"], "bfloat16");
    QCOMPARE(valuesOf(written, "model.layers.1.down_proj.weight"), (Values{0, 2, 4, 1, 3, 5}));
    click("copyCommand");
    VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "--dtype BF16 --max-shard-size 50 --verify");
  }

  void problemsOnlyHidesWhatFits() {
    chooseFromMenu("reference", "choose_base");
    chooseFromMenu("presets", "preset_unwrap");
    clickRow("previewTable", "state_dict.module.embed.weight");
    press(Qt::Key_F2);
    type("model.embed_tokens.weight");
    press(Qt::Key_Return);
    click("problemsOnly");
    QCOMPARE(columnOf("previewTable", Against),
             (QStringList{"▲ unexpected", "▲ unexpected", "● missing", "● missing"}));
    window->workspace().close(document().referenceDocument());
    settle();
    QCOMPARE(textOf("countMissing"), "(absent)");
  }

  void aPresetUndoesAtOnceAndSaysWhyItDoesNotApply() {
    chooseFromMenu("presets", "preset_unwrap");
    QCOMPARE(document().recipe().size(), 3U);
    click("undo");
    QVERIFY(document().recipe().empty());
    chooseFromMenu("presets", "preset_mamba");
    VERIFY_CONTAINS(textOf("convertBanner").toStdString(), "Preset 'mamba'");
  }

  void aCastShowsItsOverflowBeforeAnythingIsWritten() {
    chooseFromMenu("addStep", "add_cast");
    press(Qt::Key_Down);
    VERIFY_CONTAINS(textOf("stepRounding").toStdString(), "1 value out of range, first in 'optimizer.state.0.exp_avg'");
    QCOMPARE(columnOf("previewTable", Rounding).mid(0, 2), (QStringList{"● 1 overflow", "exact"}));
    press(Qt::Key_Tab);
    press(Qt::Key_Tab);
    press(Qt::Key_Down);
    VERIFY_CONTAINS(textOf("stepRounding").toStdString(), "1 value flushes to zero");
  }

  void listsAreTypedWithCommasAndPatternsAreCompleted() {
    chooseFromMenu("addStep", "add_split");
    type("state_dict.module.blocks.");
    for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Return}) QTest::keyClick(QApplication::activePopupWidget(), key);
    type("fc2.weight");
    QCOMPARE(textOf("stepCount"), "2 tensors");
    QCOMPARE(textOf("field_from"), "state_dict.module.blocks.{n}.fc2.weight");
    QCOMPARE(columnOf("previewTable").size(), 4);
    fill("field_to", "a{n}, b{n}");
    fill("field_sizes", "1, 2");
    QCOMPARE(valuesOf(document().result(), "b1"), (Values{2, 3, 4, 5}));
  }

  void aSelectionBecomesAStepForEveryLayer() {
    clickRow("previewTable", "state_dict.module.blocks.1.fc2.weight");
    QWidget* rows = visible<QAbstractItemView>("previewTable")->viewport();
    QContextMenuEvent request(QContextMenuEvent::Keyboard, {}, rows->mapToGlobal(QPoint()));
    QApplication::sendEvent(rows, &request);
    for (const char* name : {"makeStep", "make_transpose"}) {
      auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
      QVERIFY(menu);
      menu->setActiveAction(menu->findChild<QAction*>(name));
      if (QApplication::activePopupWidget() == menu) QTest::keyClick(menu, Qt::Key_Return);
    }
    settle();
    QCOMPARE(document().recipe(), (Recipe{{"transpose", {{"match", "state_dict.module.blocks.{n}.fc2.weight"}}}}));
  }

  void aFormatThatLacksTheDTypeOffersACast() {
    chooseFromMenu("addStep", "add_cast");
    click("export");
    fill("exportPath", "out.npz");
    QVERIFY(!visible("confirmExport")->isEnabled());
    click("castForExport");
    click("confirmExport");
    QCOMPARE(openCheckpoint("out.npz").entries().front().tensor->dtype(), DType::F32);
  }

  void theResultCanBeComparedWithTheReference() {
    chooseFromMenu("reference", "choose_base");
    click("compareWithReference");
    QCOMPARE(window->workspace().mode(), ui::Mode::Compare);
  }

  void anyValueSurvivesBeingShownInAForm() {
    for (const auto& [type, text] : std::vector<std::pair<FieldType, const char*>>{
             {FieldType::Patterns, R"(["a,b", " c"])"},
             {FieldType::Patterns, R"(["re:a{1,2}", "b"])"},
             {FieldType::Patterns, R"("[0].w")"},
             {FieldType::Integers, "[-1, 4]"},
             {FieldType::Integers, "[]"},
             {FieldType::Number, "0.1"},
             {FieldType::Object, R"({"epoch": "3", "step": 3, "a=b": "x\ny"})"},
             {FieldType::Object, R"({"epoch": "3", "step": 3})"}}) {
      const Json value = Json::parse(text);
      const Json back = ui::valueOfText(type, ui::textOfValue(type, value));
      QVERIFY2(type == FieldType::Patterns ? textsOf(back) == textsOf(value) : back == value, text);
    }
  }
};

WEIGHBRIDGE_TEST(FittingTest)

}  // namespace weighbridge::test

#include "fitting_test.moc"
