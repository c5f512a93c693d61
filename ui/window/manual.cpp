#include "ui/window/manual.h"

#include <QAction>
#include <QTextBlock>
#include <QTextTable>

#include "ui/widgets/choices.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace weighbridge::ui {
namespace {

constexpr int kManualWidth = 960;

/// "What an export promises" is linked to as "what-an-export-promises".
QString anchorOf(const QString& heading) {
  return heading.toLower().remove(QRegularExpression(R"([^\w -])")).replace(' ', '-');
}

QLineEdit* makeSearchField(QTextBrowser* page) {
  QLineEdit* field = makeFilterField(Manual::tr("Find on this page"), "manualSearch", [] {});
  const auto findFrom = [page, field](int position) {
    QTextCursor found = page->document()->find(field->text(), position);
    if (found.isNull()) found = page->document()->find(field->text());
    if (!found.isNull()) page->setTextCursor(found);
  };
  QObject::connect(field, &QLineEdit::textChanged, page, [=] { findFrom(page->textCursor().selectionStart()); });
  QObject::connect(field, &QLineEdit::returnPressed, page, [=] { findFrom(page->textCursor().selectionEnd()); });
  page->addAction(Manual::tr("Find"), QKeySequence::Find, field, qOverload<>(&QWidget::setFocus));
  return field;
}

}  // namespace

class Manual::Page : public QTextBrowser {
 public:
  Page() {
    setObjectName("manualPage");
    setAccessibleName(tr("Manual"));
    setFrameShape(NoFrame);
    setOpenLinks(false);
    document()->setDocumentMargin(24);
    connect(&Theme::instance(), &Theme::changed, this, &Page::reload);
  }

 private:
  QVariant loadResource(int type, const QUrl& name) override {
    if (type != QTextDocument::ImageResource) return QTextBrowser::loadResource(type, name);
    const qreal ratio = devicePixelRatioF();
    QImage picture = QImage(":" + source().resolved(name).path())
                         .scaledToWidth(qRound((kManualWidth - 70) * ratio), Qt::SmoothTransformation);
    picture.setDevicePixelRatio(ratio);
    return picture;
  }

  void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override {
    QTextBrowser::doSetSource(name, type);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) typeset(block);
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
      if (auto* table = qobject_cast<QTextTable*>(frame)) typeset(*table);
    }
    scrollToAnchor(name.fragment());
  }

  static void typeset(const QTextBlock& block) {
    if (block.blockFormat().headingLevel() == 0) return;
    QTextCursor cursor(block);
    QTextBlockFormat spacing;
    spacing.setTopMargin(22);
    cursor.mergeBlockFormat(spacing);
    QTextCharFormat anchor;
    anchor.setAnchor(true);
    anchor.setAnchorNames({anchorOf(block.text())});
    cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
    cursor.mergeCharFormat(anchor);
  }

  static void typeset(QTextTable& table) {
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(0);
    format.setCellPadding(5);
    format.setTopMargin(8);
    format.setBottomMargin(8);
    table.setFormat(format);
    for (int i = 0; i < table.rows() * table.columns(); ++i) {
      QTextTableCell cell = table.cellAt(i / table.columns(), i % table.columns());
      QTextTableCellFormat ruled = cell.format().toTableCellFormat();
      ruled.setBottomBorder(1);
      ruled.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
      ruled.setBottomBorderBrush(colours().border);
      cell.setFormat(ruled);
    }
  }
};

Manual::Manual(QWidget* parent) : QWidget(parent, Qt::Window) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Weighbridge Manual"));
  static const QStringList kFiles{"guide.md", "inspecting.md", "comparing.md", "recipes.md",
                                  "lora.md",  "formats.md",    "cli.md"};
  auto* page = new Page;
  QHBoxLayout* header = makeRow({}, 6);
  const auto show = [page](const QUrl& link) { page->setSource(QUrl("qrc:/docs/").resolved(link)); };
  QButtonGroup* tabs = addTabs(header,
                               {{tr("Guide"), "guidePage"},
                                {tr("Inspecting"), "inspectingPage"},
                                {tr("Comparing"), "comparingPage"},
                                {tr("Converting"), "recipesPage"},
                                {tr("LoRA"), "loraPage"},
                                {tr("Formats"), "formatsPage"},
                                {tr("Command line"), "cliPage"}},
                               [show](int tab) { show(kFiles[tab]); });
  header->addStretch();
  header->addWidget(makeSearchField(page));
  QVBoxLayout* column = makeColumn({page});
  column->insertLayout(0, header);
  column->setContentsMargins(kGap, kGap, kGap, kGap);
  setLayout(column);
  connect(page, &QTextBrowser::anchorClicked, this, [page, tabs, show](const QUrl& link) {
    const QUrl target = page->source().resolved(link);
    if (QAbstractButton* tab = tabs->button(static_cast<int>(kFiles.indexOf(target.fileName())))) tab->setChecked(true);
    if (target.fileName().endsWith(".md")) show(target);
  });
  addAction(tr("Close"), this, &QWidget::close)->setShortcuts({QKeySequence::Cancel, QKeySequence(tr("Ctrl+W"))});
  show(kFiles.front());
  page->setFocus();
  resize(kManualWidth + 2 * kGap, parent->height() - 40);
}

}  // namespace weighbridge::ui
