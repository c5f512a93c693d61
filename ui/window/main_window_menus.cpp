#include <QActionGroup>
#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>

#include "ui/convert/convert_view.h"
#include "ui/convert/preset_menu.h"
#include "ui/convert/steps_panel.h"
#include "ui/document/checkpoint_menu.h"
#include "ui/document/recent_files.h"
#include "ui/inspect/inspect_view.h"
#include "ui/widgets/text.h"
#include "ui/window/command_list.h"
#include "ui/window/document_page.h"
#include "ui/window/main_window.h"
#include "ui/window/manual.h"
#include "ui/window/start_page.h"

namespace weighbridge::ui {
namespace {

/// For keys that the widgets answer themselves: the menu names them, but does not take them away.
void onlyNameShortcut(QAction* action) {
  action->setShortcutContext(Qt::WidgetShortcut);
}

void sendCopyKey(const QWidget* window) {
  QKeyEvent copy(QEvent::KeyPress, Qt::Key_C, Qt::ControlModifier);
  if (QWidget* focused = window->focusWidget()) QApplication::sendEvent(focused, &copy);
}

}  // namespace

QAction* MainWindow::enabledWhile(std::function<bool()> condition, QAction* action) {
  conditions_.emplace_back(action, std::move(condition));
  return action;
}

bool MainWindow::hasReadyDocument() const {
  return currentPage() && workspace_.current()->state() == Document::State::Ready;
}

QAction* MainWindow::needingDocument(QAction* action) {
  return enabledWhile([this] { return hasReadyDocument(); }, action);
}

QList<QAction*> MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&File"));
  menu->addAction(tr("&Open File…"), QKeySequence::Open, this, &MainWindow::askForFile);
  menu->addAction(tr("Open &Folder…"), tr("Ctrl+Shift+O"), this, &MainWindow::askForFolder);
  addKnownCheckpoints(menu, [this](const Path& path) { workspace_.open(path); });
  menu->addAction(tr("Open the E&xample"), this, &MainWindow::openExample);
  QList<QAction*> opening = menu->actions();
  menu->addAction(tr("Clear Rece&nt"), this, [this] {
    forgetRecentFiles();
    start_->showRecentFiles();
  });
  menu->addSeparator();
  needingDocument(menu->addAction(tr("Open Reci&pe…"), this, [this] { showConvertView()->recipeFiles().askToOpen(); }));
  needingDocument(menu->addAction(tr("&Save Recipe…"), QKeySequence::Save, this,
                                  [this] { showConvertView()->recipeFiles().askToSave(); }));
  needingDocument(
      menu->addAction(tr("&Export…"), tr("Ctrl+Shift+E"), this, [this] { showConvertView()->exporter().ask(); }));
  menu->addSeparator();
  const auto hasTab = [this] { return currentPage() != nullptr; };
  enabledWhile(hasTab, menu->addAction(tr("Re&load"), tr("F5"), this, [this] { workspace_.current()->reload(); }));
  enabledWhile(hasTab,
               menu->addAction(tr("&Close Tab"), tr("Ctrl+W"), this, [this] { closeDocument(workspace_.current()); }));
  menu->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);
  return opening;
}

void MainWindow::addEditMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&Edit"));
  QAction* undo = undo_.createUndoAction(this, tr("&Undo"));
  QAction* redo = undo_.createRedoAction(this, tr("&Redo"));
  undo->setShortcut(QKeySequence::Undo);
  redo->setShortcuts({QKeySequence(tr("Ctrl+Shift+Z")), QKeySequence(tr("Ctrl+Y"))});
  menu->addActions({undo, redo});
  menu->addSeparator();
  needingDocument(menu->addAction(tr("&Filter"), QKeySequence::Find, this, &MainWindow::focusFilter));
  onlyNameShortcut(needingDocument(menu->addAction(tr("&Copy"), QKeySequence::Copy, [this] { sendCopyKey(this); })));
  selectionActions_->addTo(menu);
}

void MainWindow::addViewMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&View"));
  for (int mode = 0; const QString& title : {tr("&Inspect"), tr("&Compare"), tr("Con&vert")}) {
    needingDocument(menu->addAction(title, tr("Ctrl+%1").arg(mode + 1), this,
                                    [this, mode] { workspace_.setMode(static_cast<Mode>(mode)); }));
    ++mode;
  }
  menu->addSeparator();
  for (const auto& [title, keys, direction] :
       {std::tuple(tr("&Back"), tr("Alt+Left"), -1), {tr("&Forward"), tr("Alt+Right"), 1}}) {
    enabledWhile([this, step = direction] { return hasReadyDocument() && currentPage()->history().canGo(step); },
                 menu->addAction(title, keys, this, [this, step = direction] { currentPage()->history().go(step); }));
  }
  const auto hasTabs = [this] { return workspace_.documents().size() > 1; };
  enabledWhile(hasTabs,
               menu->addAction(tr("&Next Tab"), QKeySequence::NextChild, this, [this] { showNeighbourTab(1); }));
  enabledWhile(hasTabs,
               menu->addAction(tr("&Previous Tab"), tr("Ctrl+Shift+Tab"), this, [this] { showNeighbourTab(-1); }));
  QMenu* tabs = menu->addMenu(tr("Go to &Tab"));
  enabledWhile(hasTabs, tabs->menuAction());
  connect(tabs, &QMenu::aboutToShow, this, [this, tabs] {
    tabs->clear();
    for (Document* document : workspace_.documents()) {
      tabs->addAction(withoutMnemonics(document->title()), document,
                      [this, document] { workspace_.setCurrent(document); });
    }
  });
  menu->addSeparator();
  onlyNameShortcut(
      menu->addAction(tr("&Stop What Is Running"), tr("Esc"), [] { JobCenter::instance().stopVisible(); }));
  menu->addSeparator();
  menu->addAction(tr("F&ull Screen"), tr("F11"), this,
                  [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
  QMenu* appearances = menu->addMenu(tr("&Appearance"));
  auto* group = new QActionGroup(this);
  for (const QString& title : {tr("&System"), tr("&Light"), tr("&Dark")}) {
    const auto appearance = static_cast<Appearance>(group->actions().size());
    QAction* action =
        appearances->addAction(title, this, [appearance] { Theme::instance().setAppearance(appearance); });
    action->setCheckable(true);
    action->setChecked(Theme::instance().appearance() == appearance);
    group->addAction(action);
  }
}

void MainWindow::addInspectMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&Inspect"));
  needingDocument(
      menu->addAction(tr("&Next Finding"), tr("F4"), this, [this] { showInspectView()->stepToFinding(1); }));
  needingDocument(
      menu->addAction(tr("&Previous Finding"), tr("Shift+F4"), this, [this] { showInspectView()->stepToFinding(-1); }));
  needingDocument(
      menu->addAction(tr("Next NaN or &Infinity"), tr("F3"), this, [this] { showInspectView()->goToNextNonFinite(); }));
  enabledWhile([this] { return hasReadyDocument() && !workspace_.current()->selection().isGroup; },
               menu->addAction(tr("&Go to Index"), tr("Ctrl+G"), this, [this] { showInspectView()->askForIndex(); }));
  menu->addSeparator();
  // Each tab has a tree of its own, with settings of its own.
  connect(menu, &QMenu::aboutToShow, this, [this, menu, own = menu->actions().size()] {
    for (QAction* action : menu->actions().mid(own)) menu->removeAction(action);
    if (hasReadyDocument() && workspace_.mode() == Mode::Inspect)
      menu->addActions(currentPage()->inspectView()->treeCommands());
  });
}

void MainWindow::addConvertMenu() {
  QMenu* menu = menuBar()->addMenu(tr("C&onvert"));
  QMenu* steps = menu->addMenu(tr("&Add Step"));
  needingDocument(steps->menuAction());
  addStepKinds(steps, [this](const StepKind& kind) { showConvertView()->addStep(kind); });
  QMenu* presets = menu->addMenu(tr("Add &Preset"));
  needingDocument(presets->menuAction());
  for (const Preset* preset : allPresets())
    addPresetAction(presets, *preset, [this, preset] { showConvertView()->addPreset(*preset); });
  needingDocument(menu->addAction(tr("&Must Fit…"), this, [this] { showConvertView()->askForReference(); }));
  enabledWhile([this] { return hasReadyDocument() && workspace_.mode() == Mode::Convert; },
               menu->addAction(tr("Take the &Suggestion"), tr("Ctrl+Return"), this,
                               [this] { showConvertView()->takeSuggestion(); }));
  menu->addSeparator();
  needingDocument(
      menu->addAction(tr("&Copy as Command"), this, [this] { showConvertView()->exporter().copyAsCommand(); }));
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&Help"));
  menu->addAction(tr("&Manual"), tr("F1"), this, [this] {
    auto* manual = findChild<Manual*>();
    if (!manual) manual = new Manual(this);
    manual->show();
    manual->activateWindow();
  });
  menu->addAction(tr("Find a &Command…"), tr("Ctrl+Shift+P"), this,
                  [this] { (new CommandList(*menuBar(), this))->open(); });
  menu->addSeparator();
  menu->addAction(tr("&About Weighbridge"), this, [this] {
    QMessageBox::about(
        this, tr("About Weighbridge"),
        tr("Weighbridge %1\n\nInspects, compares and converts model checkpoints.\n\nThis program uses Qt and "
           "QCustomPlot, and is distributed under the GNU General Public License, version 3 or later.")
            .arg(QApplication::applicationVersion()));
  });
  menu->addAction(tr("About &Qt"), qApp, &QApplication::aboutQt);
}

void MainWindow::focusFilter() {
  for (QLineEdit* field : findChildren<QLineEdit*>()) {
    if (!field->isVisible() || !field->property("filter").toBool()) continue;
    field->setFocus();
    return field->selectAll();
  }
}

void MainWindow::showNeighbourTab(int offset) {
  const QList<Document*>& documents = workspace_.documents();
  workspace_.setCurrent(
      documents[(documents.indexOf(workspace_.current()) + offset + documents.size()) % documents.size()]);
}

}  // namespace weighbridge::ui
