#include "ui/widgets/language.h"

#include <QLabel>

#include "core/base/text.h"
#include "tests/ui/tour_fixture.h"

namespace weighbridge::test {
namespace {

/// Translates into capitals, so that a word in lower case is one that no translator would be asked about.
class Shouting : public QTranslator {
 public:
  using QTranslator::QTranslator;
  bool isEmpty() const override { return false; }
  QString translate(const char* /*context*/, const char* source, const char* /*comment*/, int count) const override {
    QString text = source;
    if (text == "slip {}") return "SLIP {} {}";
    if (text == "sheep") return QString("SHEEP IN FORM %1").arg(count);
    bool isInField = false;
    for (QChar& c : text) {
      isInField = c == '{' || (isInField && c != '}');
      if (!isInField) c = c.toUpper();
    }
    return text;
  }
};

QStringList textsOf(const QAbstractItemModel& model, const QModelIndex& parent = {}) {
  QStringList texts;
  for (int column = 0; column < model.columnCount(parent); ++column) {
    texts << model.headerData(column, Qt::Horizontal).toString();
    for (int row = 0; row < model.rowCount(parent); ++row) {
      const QModelIndex index = model.index(row, column, parent);
      texts << index.data(Qt::AccessibleTextRole).toString() << index.data().toString()
            << index.data(Qt::ToolTipRole).toString();
      if (model.hasChildren(index)) texts += textsOf(model, index);
    }
  }
  return texts;
}

QStringList textsIn(const QWidget& root) {
  QStringList texts{root.windowTitle()};
  for (const QWidget* widget : root.findChildren<QWidget*>()) {
    for (const char* property : {"text", "toolTip", "placeholderText", "accessibleName"}) {
      texts << widget->property(property).toString();
    }
    for (const QAction* action : widget->actions()) texts << action->text() << action->toolTip();
    if (const auto* box = qobject_cast<const QComboBox*>(widget)) texts += textsOf(*box->model());
    const auto* view = qobject_cast<const QAbstractItemView*>(widget);
    if (view && view->model() && view->isVisible()) texts += textsOf(*view->model());
  }
  return texts;
}

}  // namespace

class LanguageTest : public TourFixture {
  Q_OBJECT

  static bool isRunByName() { return qApp->arguments().contains("language_test"); }

  // Skipping in initTestCase would also skip every class that the process runs after this one.
  void setUp() override {
    if (!isRunByName()) QSKIP("The language is set once for a process; run it by name.");
    TourFixture::setUp();
  }

 private slots:
  void initTestCase() {
    if (isRunByName()) ui::speakThrough(new Shouting(qApp));
  }

  void everyWordGoesThroughTheTranslator() {
    // Left out: markup, paths, dotted names, what a recipe calls things, and the system's own message.
    const QRegularExpression noWords(R"(<[^>]*>|&\w+;|No such file or directory|STEP \d \(\w+\)|'\w+'|)"
                                     R"(\S*[/_]\S*|[\w*{}]*(\.[\w*{}]+)+)");
    const QRegularExpression word(R"(\b[A-Za-z][a-z]{2,}\b)");
    const QSet<QString> fromFilesAndRecipes{"absent", "adapter", "conv",  "layers", "safetensors",
                                            "clamp",  "skip",    "error", "format", "epoch"};
    QSet<QString> untranslated;
    visitEveryPage([&](QWidget* root) {
      for (const QString& text : textsIn(*root)) {
        for (const QRegularExpressionMatch& match : word.globalMatch(QString(text).replace(noWords, " "))) {
          if (!fromFilesAndRecipes.contains(match.captured()))
            untranslated << match.captured() + " in " + text.left(70);
        }
      }
    });
    QVERIFY2(untranslated.isEmpty(), qPrintable(untranslated.values().join("; ")));
  }

  void aTranslatorsSlipLeavesTheEnglish() {
    QCOMPARE(weighbridge::tr("fine {}", 7), "FINE 7");
    QCOMPARE(weighbridge::tr("slip {}", 7), "slip 7");
  }

  void aCountPastIntKeepsItsPluralForm() {
    QCOMPARE(counted(21, "sheep"), "21 SHEEP IN FORM 21");
    QCOMPARE(counted(7'000'000'001, "sheep"), "7,000,000,001 SHEEP IN FORM 1000001");
  }
};

WEIGHBRIDGE_TEST(LanguageTest)

}  // namespace weighbridge::test

#include "language_test.moc"
