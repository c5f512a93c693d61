#include <QLineEdit>
#include <QPushButton>
#include <QTextBlock>

#include "tests/ui/window_fixture.h"
#include "ui/window/manual.h"

namespace weighbridge::test {

class ManualTest : public WindowTest {
  Q_OBJECT

  static QList<QTextCharFormat> formatsIn(const QTextDocument& page) {
    QList<QTextCharFormat> formats;
    for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
      for (auto piece = block.begin(); !piece.atEnd(); ++piece) formats << piece.fragment().charFormat();
    }
    return formats;
  }

 private slots:
  void everyLinkAndPictureLeadsSomewhere() {
    press(Qt::Key_F1);
    auto* page = visible<QTextBrowser>("manualPage");
    QVERIFY(page);
    QList<QUrl> links{page->source()};
    for (qsizetype i = 0; i < links.size(); ++i) {
      const QUrl link = links[i];
      emit page->anchorClicked(link);
      QVERIFY2(page->source() == link && QFile::exists(":" + link.path()), qPrintable(link.toString()));
      QStringList anchors{""};
      for (const QTextCharFormat& format : formatsIn(*page->document())) {
        anchors += format.anchorNames();
        if (format.isImageFormat()) {
          const QVariant picture =
              page->document()->resource(QTextDocument::ImageResource, format.toImageFormat().name());
          QVERIFY(picture.value<QImage>().width() > 800);
        }
        const QUrl target = link.resolved(format.anchorHref());
        if (target.path().endsWith(".md") && !format.anchorHref().isEmpty() && !links.contains(target)) links << target;
      }
      QVERIFY2(anchors.contains(link.fragment()), qPrintable(link.toString()));
    }
    QVERIFY(links.contains(QUrl("qrc:/docs/formats.md#what-an-export-promises")));
  }

  void aWordIsFoundAgainAndAround() {
    press(Qt::Key_F1);
    auto* field = visible<QLineEdit>("manualSearch");
    const auto* page = visible<QTextBrowser>("manualPage");
    const QString text = page->toPlainText();
    QTest::keyClicks(field, "lfs pointer");
    QCOMPARE(page->textCursor().selectionStart(), text.indexOf("LFS pointer"));
    for (qsizetype i = 0; i < text.count("LFS pointer"); ++i) QTest::keyClick(field, Qt::Key_Return);
    QCOMPARE(page->textCursor().selectionStart(), text.indexOf("LFS pointer"));
  }

  void aLinkPressesItsPagesButton() {
    press(Qt::Key_F1);
    emit visible<QTextBrowser>("manualPage")->anchorClicked(QUrl("lora.md"));
    QVERIFY(visible<QPushButton>("loraPage")->isChecked());
    press(Qt::Key_F1);
    QCOMPARE(window->findChildren<ui::Manual*>().size(), 1);
  }
};

WEIGHBRIDGE_TEST(ManualTest)

}  // namespace weighbridge::test

#include "manual_test.moc"
