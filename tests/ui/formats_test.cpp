#include <QAbstractItemModelTester>
#include <QComboBox>

#include "core/formats/open.h"
#include "tests/support/damage.h"
#include "tests/ui/window_fixture.h"

namespace weighbridge::test {

class FormatsTest : public WindowTest {
  Q_OBJECT

 private slots:
  void everyFormatOpens() {
    const std::map<std::string, QString> tensorIn{{"views-2.pt", "turned"},
                                                  {"views-legacy.pt", "turned"},
                                                  {"deflated.npz", "fortran"},
                                                  {"version1.npy", "version1"},
                                                  {"arrays.npytens", "big"},
                                                  {"blocks.gguf", "Q4_K"},
                                                  {"split", "c"}};
    for (const auto& [file, name] : tensorIn) {
      open(formatFixture(file));
      QVERIFY2(columnOf("tensorTree").contains(name), file.c_str());
      clickRow("tensorTree", name);
    }
  }

  void aVocabularyIsBrowsedAndSearchedByItem() {
    Draft draft = openCheckpoint(formatFixture("whole.gguf")).parts();
    Json tokens;
    for (int i = 0; i < 50'000; ++i) tokens.push_back(fmt::format("<b>Token {};", i));
    draft.metadata = {{"tokenizer.ggml.tokens", tokens}};
    exported(Checkpoint(draft), {"m.gguf"});
    open("m.gguf");
    clickRow("metadataTable", "tokenizer.ggml.tokens");
    QCOMPARE(visible<QAbstractItemView>("listItems")->model()->rowCount(), 50'000);
    fill("detailsSearch", "token 49999;");
    const QAbstractItemModelTester tester(visible<QAbstractItemView>("listItems")->model());
    QCOMPARE(columnOf("listItems"), QStringList{"49999"});
    QCOMPARE(columnOf("listItems", 1), QStringList{"“<b>Token 49999;”"});
  }

  void aGgufThatMustFitAFolderIsOfferedItsType() {
    const Checkpoint gguf = edited(openCheckpoint(formatFixture("blocks.gguf")), R"({"op": "keep", "match": "Q4_K"})");
    exported(gguf, {"m.gguf"});
    exported(edited(gguf, R"({"op": "cast", "dtype": "BF16"})"), {"base"});
    open("base");
    open("m.gguf");
    press(Qt::Key_3, Qt::ControlModifier);
    QCOMPARE(textOf("resultFormat"), "GGUF");
    chooseFromMenu("reference", "choose_base");
    QCOMPARE(textOf("resultFormat"), "Hugging Face folder");
    QVERIFY(textOf("convertSizes").startsWith("safetensors cannot hold Q4_K"));
    click("addSuggestion");
    QCOMPARE(document().result().find("Q4_K")->tensor->dtype(), DType::BF16);
  }

  void theExportDialogKnowsWhatAFormatCannotHold() {
    open(formatFixture("blocks.gguf"));
    press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(visible<QComboBox>("exportFormat")->count(), 1 + std::ssize(allFormats()));
    fill("exportPath", "out.npz");
    QVERIFY(!visible("confirmExport")->isEnabled());
    QVERIFY(visible("castForExport"));
    fill("exportPath", "out.gguf");
    click("confirmExport");
    QVERIFY(readSmallFile("out.gguf") == readSmallFile(formatFixture("blocks.gguf")));
  }
};

WEIGHBRIDGE_TEST(FormatsTest)

}  // namespace weighbridge::test

#include "formats_test.moc"
