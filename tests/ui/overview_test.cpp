#include <QAbstractItemModelTester>
#include <QHeaderView>
#include <QTableView>
#include <QTreeView>

#include "core/io/file.h"
#include "tests/ui/inspect_fixture.h"
#include "ui/plots/layer_map.h"
#include "ui/widgets/card.h"
#include "ui/widgets/share_bar.h"

namespace weighbridge::test {

class OverviewTest : public InspectFixture {
  Q_OBJECT

  void setUp() override {
    WindowTest::setUp();
    writeFile("m/config.json", R"({"model_type": "llama", "rope": {"theta": 5}})");
    writeSafetensors("m/model.safetensors",
                     {{"=ids", tensorOf<int64_t>(DType::I64, {7})},
                      {"layers.0.mlp.gate_proj.weight", floats({1, 3, 1, 3}, Shape{2, 2})},
                      {"layers.0.self_attn.q_proj.weight", floats({0, 4}, Shape{1, 2})},
                      {"layers.1.mlp.gate_proj.weight", floats({1, 2, NAN, 3}, Shape{2, 2})},
                      {"layers.1.self_attn.q_proj.weight", floats({-5, 5}, Shape{1, 2})}},
                     {{"author", "nobody"}});
    open("m");
  }

 private slots:
  void thePageNamesTheArchitectureAndSharesOutTheBytes() {
    QCOMPARE(textOf("summarySubtitle"), "safetensors · Llama: 2 layers, width 2");
    QCOMPARE(visible<ui::ShareBar>()->accessibleName(), "mlp 57.1%, attention 28.6%, other 14.3%");
    choose("sharesBy", 1);
    QCOMPARE(visible<ui::ShareBar>()->accessibleName(), "F32 85.7%, I64 14.3%");
  }

  void parametersAreAlsoCountedWithoutBuffersAndOptimizerState() {
    QCOMPARE(textOf("summaryUnlearned"), "(absent)");
    writeSafetensors("run.safetensors", {{"h.0.attn.bias", floats({1, 0, 1, 1}, Shape{1, 1, 2, 2})},
                                         {"h.0.c_attn.bias", floats({1, 2, 3})},
                                         {"h.0.bn.running_var", floats({1, 2})},
                                         {"h.1.attn.bias", floats({1, 2})},
                                         {"optim.state.0.step", floats({9})}});
    open("run.safetensors");
    QCOMPARE(visible<ui::FigureStrip>("summaryFigures")->value(0), "12");
    QCOMPARE(textOf("summaryUnlearned"), "5 parameters without buffers and the optimizer's state");
  }

  void aCellOfTheLayerMapSelectsItsTensor() {
    auto* map = visible<ui::LayerMap>();
    QCOMPARE((Values{map->cells()[0].value, map->cells()[1].value, map->cells()[2].value}), (Values{2, 5, 1}));
    QVERIFY(std::isnan(map->cells()[3].value));
    choose("mapMeasure", 2);
    QCOMPARE(map->cells()[0].value, 0.5);
    QTest::mouseClick(map, Qt::LeftButton, {}, map->areaOf(1).center().toPoint());
    QCOMPARE(textOf("tensorTitle"), "layers.1.self_attn.q_proj.weight");
  }

  void aFindingJumpsToItsElement() {
    QCOMPARE(visible<ui::FigureStrip>("summaryFigures")->value(4), "1 error");
    QCOMPARE(columnOf("findingsTable", 2), QStringList{"1 NaN at [1, 0]"});
    VERIFY_CONTAINS(textOf("findingExplanation").toStdString(), "earlier checkpoint");
    auto* table = visible<QTableView>("findingsTable");
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(table->model()->index(0, 3)).center());
    QTRY_VERIFY(textOf("readout").startsWith("[1, 0] = NaN"));
  }

  void markersRollUp() {
    const QAbstractItemModel* model = visible<QTreeView>("tensorTree")->model();
    const QModelIndex layers = model->index(1, 0, model->index(0, 0));
    QCOMPARE(layers.data(Qt::AccessibleTextRole), "layers ●");
    QCOMPARE(model->index(0, 0, layers).data(Qt::AccessibleTextRole), "0");
    QCOMPARE(model->index(1, 0, layers).data(Qt::AccessibleTextRole), "1 ●");
  }

  void theFilterKnowsTypesAndValues() {
    fill("treeFilter", "has:nan");
    QCOMPARE(columnOf("tensorTree").mid(1), QStringList{"layers.1.mlp.gate_proj.weight"});
    fill("treeFilter", "dtype:int64");
    QCOMPARE(columnOf("tensorTree").mid(1), QStringList{"=ids"});
    fill("treeFilter", "dtype:f has:zeros *.weight");
    QCOMPARE(columnOf("tensorTree").mid(1), QStringList{"layers.0.self_attn.q_proj.weight"});
    fill("treeFilter", "has:wings");
    QCOMPARE(columnOf("tensorTree").size(), 1);
  }

  void repeatsFoldIntoOneRowWithItsOwnPage() {
    const QAbstractItemModelTester tester(visible<QTreeView>("tensorTree")->model());
    click("foldRepeats");
    QCOMPARE(columnOf("tensorTree"),
             (QStringList{"m", "=ids", "layers.*", "mlp.gate_proj.weight", "self_attn.q_proj.weight"}));
    clickRow("tensorTree", "self_attn.q_proj.weight");
    QCOMPARE(textOf("summaryTitle"), "layers.*.self_attn.q_proj.weight");
    QCOMPARE(visible<ui::FigureStrip>("summaryFigures")->value(3), "25.0%");
    press(Qt::Key_Delete);
    QVERIFY(document().recipe().empty());
    clickRow("tensorTree", "m");
    QCOMPARE(textOf("summaryTitle"), "m");
  }

  void theFlatListSortsAndSavesAsCsv() {
    chooseFromMenu("treeView", "flatList");
    QHeaderView* header = visible<QTreeView>("tensorTree")->header();
    header->findChild<QAction*>("maxColumn")->trigger();
    settle();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(7) + 20, 8});
    settle();
    QCOMPARE(columnOf("tensorTree", 7).mid(1), (QStringList{"3", "3", "4", "5", "7"}));
    chooseFromMenu("treeView", "saveCsv");
    answerSaveDialog("table");
    const std::string table = readSmallFile("table.csv");
    VERIFY_CONTAINS(table, "\"layers.0.self_attn.q_proj.weight\",\"[1, 2]\",F32,2,8,,1,0,0,0,4,2,2,4\n");
    QVERIFY(table.ends_with("\"'=ids\",\"[1]\",I64,1,8,,0,0,0,7,7,7,0,7\n"));
  }

  void oneSearchCoversMetadataConfigAndFiles() {
    QCOMPARE(columnOf("metadataTable"), QStringList{"author"});
    fill("detailsSearch", "THETA");
    QCOMPARE(columnOf("metadataTable"), QStringList{"rope.theta"});
    fill("detailsSearch", "5 tensors");
    QCOMPARE(columnOf("metadataTable"), QStringList{"model.safetensors"});
  }
};

WEIGHBRIDGE_TEST(OverviewTest)

}  // namespace weighbridge::test

#include "overview_test.moc"
