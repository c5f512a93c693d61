#include "ui/window/top_bar.h"

#include <QButtonGroup>

#include "ui/widgets/text.h"

namespace weighbridge::ui {

TopBar::TopBar(Workspace& workspace, QUndoGroup& undo, const QList<QAction*>& openActions)
    : workspace_(workspace), tabs_(new QTabBar) {
  setObjectName("topBar");
  QPushButton* open = makeMenuButton(tr("Open"), "open");
  open->menu()->addActions(openActions);
  tabs_->setObjectName("documentTabs");
  tabs_->setAccessibleName(tr("Open checkpoints"));
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  tabs_->setElideMode(Qt::ElideMiddle);
  tabs_->setFocusPolicy(Qt::TabFocus);
  tabs_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QPushButton* undoButton = makeButton(tr("↶ Undo"), "undo", [&undo] { undo.undo(); });
  QPushButton* redoButton = makeButton(tr("↷ Redo"), "redo", [&undo] { undo.redo(); });
  for (QPushButton* button : {undoButton, redoButton}) button->setEnabled(false);
  connect(&undo, &QUndoGroup::canUndoChanged, undoButton, &QWidget::setEnabled);
  connect(&undo, &QUndoGroup::canRedoChanged, redoButton, &QWidget::setEnabled);

  QHBoxLayout* left = makeRow({open});
  left->addWidget(tabs_, 1);
  QHBoxLayout* row = makeRow({});
  row->setContentsMargins(kGap, 6, kGap, 7);
  row->addLayout(left);
  row->addLayout(makeModeButtons());
  row->addLayout(makeRow({nullptr, undoButton, redoButton}));
  setLayout(row);

  connect(tabs_, &QTabBar::currentChanged, this,
          [this](int index) { workspace_.setCurrent(workspace_.documents().value(index)); });
  connect(&workspace, &Workspace::currentChanged, this, &TopBar::showTabs);
  connect(&workspace, &Workspace::closing, this, &TopBar::showTabs);
  connect(&workspace, &Workspace::opened, this,
          [this](Document* document) { connect(document, &Document::unsavedEditsChanged, this, &TopBar::showTabs); });
}

QHBoxLayout* TopBar::makeModeButtons() {
  QHBoxLayout* row = makeRow({});
  auto* group = new QButtonGroup(this);
  const std::initializer_list<std::pair<QString, const char*>> modes{
      {tr("Inspect"), "modeInspect"}, {tr("Compare"), "modeCompare"}, {tr("Convert"), "modeConvert"}};
  for (const auto& [title, name] : modes) {
    QPushButton* button = makeToggle(title, name);
    button->setProperty("mode", true);
    button->setToolTip(tr("Ctrl+%1").arg(row->count() + 1));
    group->addButton(button, row->count());
    row->addWidget(button);
  }
  const auto showMode = [this, group] { group->button(static_cast<int>(workspace_.mode()))->setChecked(true); };
  connect(group, &QButtonGroup::idClicked, this, [this](int mode) { workspace_.setMode(static_cast<Mode>(mode)); });
  connect(&workspace_, &Workspace::modeChanged, this, showMode);
  showMode();
  return row;
}

void TopBar::addTab() {
  const int position = tabs_->addTab({});
  auto* holder = new QWidget;
  holder->setLayout(makeRow({makeIconButton("close", tr("Close (Ctrl+W)"), "closeTab", [this, position] {
    emit closeRequested(workspace_.documents().value(position));
  })}));
  holder->layout()->setContentsMargins(0, 0, 5, 0);
  tabs_->setTabButton(position, QTabBar::RightSide, holder);
}

void TopBar::showTabs() {
  const QSignalBlocker blocker(tabs_);
  const QList<Document*>& documents = workspace_.documents();
  while (tabs_->count() > documents.size()) tabs_->removeTab(tabs_->count() - 1);
  while (tabs_->count() < documents.size()) addTab();
  for (int i = 0; i < documents.size(); ++i) {
    const QString title = fontMetrics().elidedText(documents[i]->title(), Qt::ElideMiddle, 260);
    tabs_->setTabText(i, withoutMnemonics(title) + (documents[i]->hasUnsavedEdits() ? " •" : ""));
    tabs_->setTabToolTip(i, plainTooltip(displayText(documents[i]->path().string())));
  }
  tabs_->setCurrentIndex(static_cast<int>(documents.indexOf(workspace_.current())));
  shareWidth();
}

/// The modes stay near the middle until the tabs need the room.
void TopBar::shareWidth() {
  auto* row = static_cast<QHBoxLayout*>(layout());
  const int free = width() - row->itemAt(1)->sizeHint().width() - 4 * kGap;
  const int left = std::max(free * 6 / 11, row->itemAt(0)->minimumSize().width() + tabs_->sizeHint().width() + kGap);
  row->setStretch(0, left);
  row->setStretch(2, std::max(1, free - left));
}

}  // namespace weighbridge::ui
