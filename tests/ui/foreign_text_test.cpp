#include <QAbstractButton>
#include <QAbstractItemView>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QPointer>
#include <QTabBar>
#include <QTextDocument>

#include "core/formats/open.h"
#include "tests/support/decimal_comma.h"
#include "tests/ui/window_fixture.h"

namespace weighbridge::test {

/// Text from a file, and numbers in a locale with decimal commas.
class ForeignTextTest : public WindowTest {
  Q_OBJECT

  static constexpr std::string_view kMarkup = "<b>&Zq<img src=x>";

  /// Each place that shows the marker is counted, and noted if Qt would act on it.
  void inspect(const QString& place, const QString& text, Qt::TextFormat format, bool hasMnemonics = false) {
    if (!text.contains("Zq")) return;
    ++places_[place];
    const bool isRich = format == Qt::RichText || (format == Qt::AutoText && Qt::mightBeRichText(text));
    const bool losesAmpersand = hasMnemonics && QString(text).remove("&&").contains("&Zq");
    if ((isRich && text.contains("<img")) || losesAmpersand || text.contains('\x1b')) faults_ << place + ": " + text;
  }

  void inspectRows(const QAbstractItemModel& model, const QModelIndex& parent = {}) {
    for (int row = 0; row < model.rowCount(parent); ++row) {
      for (int column = 0; column < model.columnCount(parent); ++column) {
        inspect("cell", model.index(row, column, parent).data(Qt::ToolTipRole).toString(), Qt::AutoText);
      }
      if (model.hasChildren(model.index(row, 0, parent))) inspectRows(model, model.index(row, 0, parent));
    }
  }

  /// Many menus fill themselves as they open, and delete their old submenus.
  void fillMenus() {
    const QList<QMenu*> found = window->findChildren<QMenu*>();
    for (const QPointer<QMenu>& menu : QList<QPointer<QMenu>>(found.begin(), found.end())) {
      if (menu && menu->parentWidget()->isVisible()) emit menu->aboutToShow();
    }
  }

  void inspectEveryWidget() {
    fillMenus();
    for (QWidget* widget : QApplication::allWidgets()) {
      inspect("tooltip", widget->toolTip(), Qt::AutoText);
      if (auto* label = qobject_cast<QLabel*>(widget))
        inspect("label", label->text(), label->textFormat(), label->buddy());
      if (auto* button = qobject_cast<QAbstractButton*>(widget)) inspect("button", button->text(), Qt::PlainText, true);
      auto* view = qobject_cast<QAbstractItemView*>(widget);
      if (view && view->isVisible() && view->model() && !view->inherits("QHeaderView")) inspectRows(*view->model());
      auto* tabs = qobject_cast<QTabBar*>(widget);
      for (int i = 0; tabs && i < tabs->count(); ++i) {
        inspect("tab", tabs->tabText(i), Qt::PlainText, true);
        inspect("tooltip", tabs->tabToolTip(i), Qt::AutoText);
      }
      for (const QAction* action : widget->actions()) {
        inspect("menu", action->text(), Qt::PlainText, true);
        if (action->toolTip() != action->iconText()) inspect("tooltip", action->toolTip(), Qt::AutoText);
      }
    }
  }

  static Path writeHostileModel(const std::string& prefix, float value) {
    const std::string text = std::string(kMarkup) + "\x1b";
    const Path folder = prefix + std::string(kMarkup);
    writeSafetensors(folder / "model.safetensors",
                     {{text + ".0.w", floats({value, NAN}, Shape{1, 2})},
                      {text + ".1.w", floats({value, 2}, Shape{1, 2})},
                      {prefix + text, floats({3, 4, 5})}},
                     {{text, text + prefix}, {"tied" + text, text + ".1.w"}});
    writeFile(folder / "config.json", dumpJson({{"model_type", text}, {"architectures", {text}}, {text, prefix}}));
    return folder;
  }

  QMap<QString, int> places_;
  QStringList faults_;

 private slots:
  void markupInAFileIsShownAndNeverActedOn() {
    open(writeFile(std::string(kMarkup) + ".bin", "no checkpoint"));
    inspectEveryWidget();
    open(writeHostileModel("a", 1));
    open(writeHostileModel("b", 2));
    document().addSteps({{"rename", {{"from", "b*"}, {"to", "c*"}}}, {"drop", {{"match", kMarkup}}}}, "Edit");
    for (const Qt::Key mode : {Qt::Key_1, Qt::Key_2, Qt::Key_3}) {
      press(mode, Qt::ControlModifier);
      inspectEveryWidget();
      for (const std::string& name : namesOf(document().shown())) {
        document().select(ui::Selection::tensor(name));
        settle();
        inspectEveryWidget();
      }
    }
    whenAsked([this](QWidget* dialog) {
      inspectEveryWidget();
      inspect("question", qobject_cast<QMessageBox*>(dialog)->text(), qobject_cast<QMessageBox*>(dialog)->textFormat());
      QTest::keyClick(dialog, Qt::Key_Escape);
    });
    press(Qt::Key_W, Qt::ControlModifier);
    QCOMPARE(faults_.join('\n'), "");
    for (const char* place : {"label", "tooltip", "cell", "tab", "menu", "question"})
      QVERIFY2(places_[place] > 0, place);
  }

  void aDecimalCommaLocaleChangesNoNumber() {
    const DecimalCommaLocale german;
    QVERIFY(german.isInForce());
    writeSafetensors("модель 1/model.safetensors", {{"重み", floats({0.25, 0.5})}});
    writeFile("модель 1/config.json", R"({"dtype": "float32", "epsilon": 0.125})");
    open("модель 1");
    document().select(ui::Selection::tensor("重み"));
    settle();
    QCOMPARE(textOf("tensorTitle"), "重み");
    const QList<QLabel*> labels = window->findChildren<QLabel*>();
    QVERIFY(std::ranges::count(labels, "0.375", &QLabel::text) > 0);
    document().addSteps({{"cast", {{"dtype", "F16"}}}, {"metadata", {{"set", {{"rate", 0.5}}}}}}, "Edit");
    settle();
    exported(document().result(), {"вывод 2"});
    VERIFY_CONTAINS(readSmallFile("вывод 2/config.json"), "0.125");
    QCOMPARE(*findValue(openCheckpoint("вывод 2").metadata(), "rate"), "0.5");
  }
};

WEIGHBRIDGE_TEST(ForeignTextTest)

}  // namespace weighbridge::test

#include "foreign_text_test.moc"
