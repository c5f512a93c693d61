#pragma once

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>

#include "tests/ui/window_fixture.h"

namespace weighbridge::test {

class InspectFixture : public WindowTest {
 protected:
  void choose(const char* box, int index) {
    auto* found = visible<QComboBox>(box);
    QVERIFY2(found, box);
    for (int i = 0; i < found->count() && found->currentIndex() != index; ++i) {
      QTest::keyClick(found, found->currentIndex() < index ? Qt::Key_Down : Qt::Key_Up);
    }
    settle();
  }

  void answerSaveDialog(const QString& name) {
    auto* field = visible<QLineEdit>("fileNameEdit");
    QVERIFY(field);
    field->setText(QDir::current().filePath(name));
    QTest::keyClick(field, Qt::Key_Return);
    settle();
  }
};

}  // namespace weighbridge::test
