#pragma once

#include <QButtonGroup>
#include <QComboBox>
#include <QHBoxLayout>
#include <functional>

// Controls that choose one of a few things, by position.
namespace weighbridge::ui {

/// Says what the box is for. On Linux, Qt gives a screen reader a box's value in place of its name.
void describeChoice(QComboBox* box, const QString& purpose);

QComboBox* makeChoice(const QString& purpose, const char* name, const QStringList& options,
                      const std::function<void(int)>& chosen);

/// Takes any width, and shortens its text in the middle.
class ElidingComboBox : public QComboBox {
 public:
  ElidingComboBox();
  void showPopup() override;

 protected:
  void paintEvent(QPaintEvent* event) override;
};

struct TabTitle {
  QString text;
  const char* name;
};

/// Adds a button for each title to the row. One of them is down, at first the first; ids are positions.
QButtonGroup* addTabs(QHBoxLayout* row, const QList<TabTitle>& titles, const std::function<void(int)>& chosen);

}  // namespace weighbridge::ui
