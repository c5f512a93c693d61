#include "ui/window/top_bar.h"

#include <QApplication>
#include <QButtonGroup>
#include <QClipboard>
#include <QDesktopServices>
#include <QDir>
#include <QMouseEvent>

#include "ui/widgets/text.h"

namespace weighbridge::ui {

TopBar::TopBar(Workspace& workspace, QUndoGroup& undo, const QList<QAction*>& openActions)
    : workspace_(workspace), tabs_(new QTabBar) {
  setObjectName("topBar");
  QPushButton* open = makeMenuButton(tr("Open"), "open");
  open->menu()->addActions(openActions);
  tabs_->setObjectName("documentTabs");
  tabs_->setAccessibleName(tr("Open checkpoints"));
  tabs_->setContextMenuPolicy(Qt::CustomContextMenu);
  tabs_->installEventFilter(this);
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  tabs_->setElideMode(Qt::ElideNone);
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
  connect(tabs_, &QWidget::customContextMenuRequested, this, &TopBar::showTabMenu);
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
  // The longest titles give way first. QTabBar would shorten them all alike, and leave nothing of a short one.
  const int room = width() - layout()->minimumSize().width();
  int widest = 260;
  do {
    showTitles(widest);
    widest -= 20;
  } while (widest >= 80 && tabs_->sizeHint().width() > room);
  tabs_->setCurrentIndex(static_cast<int>(documents.indexOf(workspace_.current())));
  shareWidth();
}

void TopBar::showTitles(int widest) {
  for (int i = 0; const Document* document : workspace_.documents()) {
    const QString title = fontMetrics().elidedText(document->title(), Qt::ElideMiddle, widest);
    tabs_->setTabText(i, withoutMnemonics(title) + (document->hasUnsavedEdits() ? " •" : ""));
    tabs_->setAccessibleTabName(i, document->title());
    tabs_->setTabToolTip(i++, plainTooltip(displayText(document->path().string())));
  }
}

void TopBar::showTabMenu(const QPoint& position) {
  Document* document = workspace_.documents().value(tabs_->tabAt(position), workspace_.current());
  QMenu* menu = makeContextMenu(this);
  const QFileInfo file(fromPath(document->path()));
  menu->addAction(tr("Copy &Path"), [file] { QApplication::clipboard()->setText(file.filePath()); });
  // Always a folder: given the file, the desktop might run it.
  menu->addAction(
          tr("Show the &Folder"),
          [file] { QDesktopServices::openUrl(QUrl::fromLocalFile(file.isDir() ? file.filePath() : file.path())); })
      ->setEnabled(file.dir().exists());
  menu->addSeparator();
  menu->addAction(tr("Re&load"), document, &Document::reload);
  menu->addAction(tr("&Close"), document, [this, document] { emit closeRequested(document); });
  menu->addAction(tr("Close &Others"), document,
                  [this, document] {
                    for (Document* other : QList(workspace_.documents())) {
                      if (other == document) continue;
                      emit closeRequested(other);
                      const bool wasCancelled = workspace_.documents().contains(other);
                      if (wasCancelled) break;
                    }
                  })
      ->setEnabled(workspace_.documents().size() > 1);
  menu->popup(tabs_->mapToGlobal(position));
}

bool TopBar::eventFilter(QObject* /*watched*/, QEvent* event) {
  const auto* mouse = event->type() == QEvent::MouseButtonRelease ? static_cast<QMouseEvent*>(event) : nullptr;
  if (!mouse || mouse->button() != Qt::MiddleButton) return false;
  emit closeRequested(workspace_.documents().value(tabs_->tabAt(mouse->pos())));
  return true;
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
