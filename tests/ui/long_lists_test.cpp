#include <QClipboard>
#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>
#include <QTreeView>
#include <random>

#include "tests/ui/inspect_fixture.h"
#include "ui/tree/tensor_tree.h"

namespace weighbridge::test {

/// Finding one's way among thousands of tensors.
class LongListsTest : public InspectFixture {
  Q_OBJECT

  static Path writeBlocks(const Path& path, int blocks, float value = 1) {
    NamedTensors tensors;
    for (int i = 0; i < blocks; ++i) {
      for (const char* part : {"bias", "gain"}) tensors.emplace_back(fmt::format("{}.{}", i, part), floats({value}));
    }
    return writeSafetensors(path, tensors);
  }

  void clickHeader(ui::TreeColumn column) {
    const QHeaderView* header = visible<QTreeView>("tensorTree")->header();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                      {header->sectionViewportPosition(static_cast<int>(column)) + 20, 8});
    settle();
  }

  void chooseFromContextMenu(const char* view, int position) {
    QWidget* viewport = visible<QAbstractItemView>(view)->viewport();
    QContextMenuEvent request(QContextMenuEvent::Mouse, {5, 5}, viewport->mapToGlobal(QPoint(5, 5)));
    QApplication::sendEvent(viewport, &request);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QVERIFY(menu);
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions()[position]).center());
    settle();
  }

 private slots:
  void theAsteriskOpensTwoThousandGroupsAtATime() {
    open(writeBlocks("m.safetensors", 2100));
    press(Qt::Key_Asterisk);
    QCOMPARE(columnOf("tensorTree").size(), 1 + 2100 + 2 * 2000);
    press(Qt::Key_Asterisk);
    QCOMPARE(columnOf("tensorTree").size(), 1 + 3 * 2100);
  }

  void openGroupsOutliveAFilterAndASort() {
    open(writeBlocks("m.safetensors", 3));
    clickRow("tensorTree", "1");
    press(Qt::Key_Right);
    fill("treeFilter", "a");
    QCOMPARE(columnOf("tensorTree").size(), 1 + 3 * 3);
    fill("treeFilter", {});
    clickHeader(ui::TreeColumn::Name);
    QCOMPARE(columnOf("tensorTree").mid(1), (QStringList{"2", "1", "gain", "bias", "0"}));
  }

  void shapesSortAxisByAxis() {
    open(writeSafetensors("m.safetensors", {{"a", counting({10})}, {"b", counting({2, 9})}, {"c", counting({2, 3})}}));
    clickHeader(ui::TreeColumn::Shape);
    QCOMPARE(columnOf("tensorTree").mid(1), (QStringList{"c", "b", "a"}));
  }

  void aTensorSelectedElsewhereComesToTheMiddle() {
    open(writeBlocks("m.safetensors", 300));
    document().select(ui::Selection::tensor("150.gain"));
    settle();
    const auto* tree = visible<QTreeView>("tensorTree");
    const QRect row = tree->visualRect(tree->currentIndex());
    QCOMPARE(tree->currentIndex().data().toString(), "gain");
    VERIFY_NEAR(row.center().y(), tree->viewport()->height() / 2.0, 2 * row.height());
  }

  void typingInAListFiltersIt() {
    open(writeBlocks("m.safetensors", 2));
    for (const auto& [mode, list] : {std::pair(Qt::Key_1, "tensorTree"), {Qt::Key_3, "previewTable"}}) {
      press(mode, Qt::ControlModifier);
      visible(list)->setFocus();
      for (const char* letter : {"g", "a"}) type(letter);
      QCOMPARE(columnOf(list).filter("."), QStringList(mode == Qt::Key_1, "m.safetensors") << "0.gain" << "1.gain");
    }
  }

  void theTieListHoldsEveryCandidateAndKeepsUpWithTyping() {
    open(writeBlocks("m.safetensors", 600));
    document().select(ui::Selection::tensor("0.bias"));
    press(Qt::Key_T, Qt::ControlModifier);
    QCOMPARE(columnOf("tieNames").size(), 1199);
    QTest::keyClicks(visible("tieFilter"), "599 GAIN");
    QTest::keyClick(visible("tieFilter"), Qt::Key_Return);
    settle();
    QCOMPARE(document().recipe().size(), 1U);
    QVERIFY(document().recipe().front().fields["to"] == "599.gain");
  }

  void contextMenusCopy() {
    writeBlocks("a.safetensors", 2);
    writeBlocks("b.safetensors", 2, 2);
    window->openAll({"a.safetensors", "b.safetensors"});
    settle();
    clickRow("pairTable", "1.bias");
    chooseFromContextMenu("pairTable", 0);
    QCOMPARE(QApplication::clipboard()->text(), "1.bias");
    click("pickTwo");
    clickRow("firstNames", "0.gain");
    chooseFromContextMenu("firstNames", 0);
    QCOMPARE(QApplication::clipboard()->text(), "0.gain\t1\tF32");
  }

  void everyNodeOfAnyTreeIsFoundAndListedByItsParent() {
    std::mt19937 random(5);
    const Names parts{"a", "a1", "a10", "a2", "0", "01", "1", "10", "2", "layer_3", "", "a-b"};
    for (int round = 0; round < 200; ++round) {
      std::map<std::string, TensorPtr> named;
      while (named.size() < 40) {
        std::string name = parts[random() % parts.size()];
        for (auto more = random() % 4; more > 0; --more) name += "." + parts[random() % parts.size()];
        named[name] = counting({1 + static_cast<int64_t>(random() % 3)});
      }
      Progress progress;
      const ui::TreeOptions options{"", round % 5 == 0, round % 2 == 0, static_cast<ui::TreeColumn>(random() % 5)};
      const ui::TensorTree tree(checkpointOf({named.begin(), named.end()}), options, {}, progress);
      QCOMPARE(tree.factsOf(tree.nodes().front()).totals.tensors, 40);
      for (int node = 1; node < std::ssize(tree.nodes()); ++node) {
        const ui::TreeNode& at = tree.nodes()[node];
        QCOMPARE(tree.nodes()[at.parent].children[at.row], node);
        const int found = tree.find(ui::TensorTree::selectionOf(at));
        QVERIFY2(found >= 0 && tree.nodes()[found].path == at.path, std::string(at.path).c_str());
      }
    }
  }
};

WEIGHBRIDGE_TEST(LongListsTest)

}  // namespace weighbridge::test

#include "long_lists_test.moc"
