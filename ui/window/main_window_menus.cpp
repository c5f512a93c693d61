#include <QActionGroup>
#include <QApplication>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>

#include "ui/convert/convert_view.h"
#include "ui/widgets/text.h"
#include "ui/window/command_list.h"
#include "ui/window/document_page.h"
#include "ui/window/main_window.h"
#include "ui/window/recent_files.h"
#include "ui/window/start_page.h"

namespace weighbridge::ui {

QAction* MainWindow::needingDocument(QAction* action) {
  documentActions_ << action;
  return action;
}

QList<QAction*> MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&File"));
  QAction* file = menu->addAction(tr("&Open File…"), QKeySequence::Open, this, &MainWindow::askForFile);
  QAction* folder = menu->addAction(tr("Open &Folder…"), tr("Ctrl+Shift+O"), this, &MainWindow::askForFolder);
  QMenu* recent = menu->addMenu(tr("Open &Recent"));
  connect(recent, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& path : recentFiles()) {
      recent->addAction(withoutMnemonics(displayText(path.toStdString())), this, [this, path] { openAll({path}); });
    }
    recent->addSeparator();
    recent->addAction(tr("Clear the List"), this, [this] {
      forgetRecentFiles();
      start_->showRecentFiles();
    });
  });
  QAction* example = menu->addAction(tr("Open the E&xample"), this, &MainWindow::openExample);
  needingDocument(menu->addAction(tr("Re&load"), tr("F5"), this, [this] { workspace_.current()->reload(); }));
  menu->addSeparator();
  needingDocument(menu->addAction(tr("Open Reci&pe…"), this, [this] { showConvertView()->askToOpenRecipe(); }));
  needingDocument(
      menu->addAction(tr("&Save Recipe…"), QKeySequence::Save, this, [this] { showConvertView()->askToSaveRecipe(); }));
  needingDocument(
      menu->addAction(tr("&Export…"), tr("Ctrl+Shift+E"), this, [this] { showConvertView()->askToExport(); }));
  menu->addSeparator();
  menu->addAction(tr("&Close Tab"), tr("Ctrl+W"), this, [this] { closeDocument(workspace_.current()); });
  menu->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);
  return {file, folder, recent->menuAction(), example};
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
    needingDocument(menu->addAction(
        title, keys, this, [this, step = direction] { documentPages_[workspace_.current()]->history().go(step); }));
  }
  menu->addAction(tr("&Next Tab"), QKeySequence::NextChild, this, [this] { showNeighbourTab(1); });
  menu->addAction(tr("&Previous Tab"), tr("Ctrl+Shift+Tab"), this, [this] { showNeighbourTab(-1); });
  menu->addSeparator();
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

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&Help"));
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
  if (documents.isEmpty()) return;
  workspace_.setCurrent(
      documents[(documents.indexOf(workspace_.current()) + offset + documents.size()) % documents.size()]);
}

}  // namespace weighbridge::ui
