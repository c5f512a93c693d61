#include "ui/widgets/choices.h"

#include <QAbstractItemView>
#include <QStylePainter>

#include "ui/widgets/controls.h"

namespace weighbridge::ui {

void describeChoice(QComboBox* box, const QString& purpose) {
  box->setAccessibleName(purpose);
  box->setAccessibleDescription(purpose);
}

QComboBox* makeChoice(const QString& purpose, const char* name, const QStringList& options,
                      const std::function<void(int)>& chosen) {
  auto* box = new QComboBox;
  box->setObjectName(name);
  describeChoice(box, purpose);
  box->addItems(options);
  QObject::connect(box, &QComboBox::currentIndexChanged, box, chosen);
  return box;
}

ElidingComboBox::ElidingComboBox() {
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setMinimumWidth(90);
}

void ElidingComboBox::showPopup() {
  view()->setMinimumWidth(view()->sizeHintForColumn(0) + 2 * kGap);
  QComboBox::showPopup();
}

void ElidingComboBox::paintEvent(QPaintEvent* /*event*/) {
  QStyleOptionComboBox option;
  initStyleOption(&option);
  const QRect field = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
  option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideMiddle, field.width() - 2);
  QStylePainter painter(this);
  painter.drawComplexControl(QStyle::CC_ComboBox, option);
  painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

QButtonGroup* addTabs(QHBoxLayout* row, const QList<TabTitle>& titles, const std::function<void(int)>& chosen) {
  auto* group = new QButtonGroup(row);
  for (int id = 0; const auto& [text, name] : titles) {
    QPushButton* button = makeToggle(text, name);
    button->setChecked(id == 0);
    group->addButton(button, id++);
    row->addWidget(button);
  }
  QObject::connect(group, &QButtonGroup::idToggled, group, [chosen](int id, bool isDown) {
    if (isDown) chosen(id);
  });
  return group;
}

}  // namespace weighbridge::ui
