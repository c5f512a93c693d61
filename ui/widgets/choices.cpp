#include "ui/widgets/choices.h"

#include "ui/widgets/controls.h"

namespace weighbridge::ui {

QComboBox* makeChoice(const QString& purpose, const char* name, const QStringList& options,
                      const std::function<void(int)>& chosen) {
  auto* box = new QComboBox;
  box->setObjectName(name);
  box->setAccessibleName(purpose);
  box->addItems(options);
  QObject::connect(box, &QComboBox::currentIndexChanged, box, chosen);
  return box;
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
