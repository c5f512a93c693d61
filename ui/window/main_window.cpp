#include "ui/window/main_window.h"

#include <QCloseEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>

#include "core/formats/hub_cache.h"
#include "ui/compare/compare_view.h"
#include "ui/convert/convert_view.h"
#include "ui/document/checkpoint_menu.h"
#include "ui/document/recent_files.h"
#include "ui/inspect/inspect_view.h"
#include "ui/widgets/keyboard_focus.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/text.h"
#include "ui/window/document_page.h"
#include "ui/window/example.h"
#include "ui/window/message_page.h"
#include "ui/window/start_page.h"
#include "ui/window/status_bar.h"
#include "ui/window/top_bar.h"

namespace weighbridge::ui {
namespace {

constexpr const char* kGeometryKey = "geometry";
constexpr QSize kFirstSize(1440, 880);
/// The frame is not known until the window is shown.
constexpr QSize kRoomForFrame(20, 60);

QStringList localPathsIn(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

}  // namespace

MainWindow::MainWindow()
    : selectionActions_(new SelectionActions(workspace_, this)),
      topBar_(new TopBar(workspace_, undo_, addFileMenu())),
      pages_(new QStackedWidget),
      start_(new StartPage),
      compare_(new CompareView(workspace_, makeCompareInvitation())) {
  addEditMenu();
  addViewMenu();
  addInspectMenu();
  menuBar()->addMenu(tr("&Compare"))->addActions(compare_->commands());
  addConvertMenu();
  addHelpMenu();
  pages_->addWidget(start_);
  pages_->addWidget(compare_);
  pages_->setContentsMargins(kGap, kGap, kGap, kGap);
  setCentralWidget(new QWidget);
  centralWidget()->setLayout(makeColumn({topBar_, pages_}, 0));
  setStatusBar(new StatusBar(workspace_));
  setAcceptDrops(true);
  if (!restoreGeometry(setting(kGeometryKey).toByteArray())) {
    resize(kFirstSize.boundedTo(screen()->availableSize()));
    const QSize framed = kFirstSize + kRoomForFrame;
    if (framed.boundedTo(screen()->availableSize()) != framed) setWindowState(Qt::WindowMaximized);
  }

  connect(start_, &StartPage::fileRequested, this, &MainWindow::askForFile);
  connect(start_, &StartPage::folderRequested, this, &MainWindow::askForFolder);
  connect(start_, &StartPage::exampleRequested, this, &MainWindow::openExample);
  connect(start_, &StartPage::pathChosen, this, [this](const QString& path) { openAll({path}); });
  connect(topBar_, &TopBar::closeRequested, this, &MainWindow::closeDocument);
  connect(&workspace_, &Workspace::opened, this, &MainWindow::addPageFor);
  connect(&workspace_, &Workspace::closing, this, [this](Document* document) {
    documentPages_.take(document)->deleteLater();
    updateTitleAndActions();
  });
  connect(&workspace_, &Workspace::currentChanged, this, &MainWindow::showCurrent);
  connect(&workspace_, &Workspace::modeChanged, this, &MainWindow::showCurrent);
  applyThemeTo(this);
  showCurrent();
}

MainWindow::~MainWindow() {
  // The views refer to the workspace, which as a member would go before them.
  delete centralWidget();
  delete selectionActions_;
}

void MainWindow::openAll(const QStringList& paths, const QString& recipe) {
  QList<Document*> documents;
  for (const QString& path : paths) documents << workspace_.open(resolveModelName(toPath(path)));
  if (!recipe.isEmpty()) documentPages_[documents.front()]->convertView()->recipeFiles().load(recipe);
  if (documents.size() == 2) {
    workspace_.compare({documents[0]}, {documents[1]});
  } else if (!recipe.isEmpty()) {
    workspace_.setMode(Mode::Convert);
  }
}

void MainWindow::openExample() {
  unpacking_.start(
      {}, [](Progress&) { return unpackExample(); },
      [this](const std::vector<Path>& folders) {
        for (const Path& folder : folders) workspace_.open(folder);
      },
      [this](const JobFailure& failure) { statusBar()->showMessage(failure.message); });
}

void MainWindow::askForFile() {
  openAll(askForCheckpointFiles(this));
}

void MainWindow::askForFolder() {
  if (const QString folder = askForCheckpointFolder(this); !folder.isEmpty()) openAll({folder});
}

QWidget* MainWindow::makeCompareInvitation() {
  auto* page = new MessagePage;
  page->setMessage(tr("Compare with what?"), tr("Open or drop a second checkpoint, or add a step in Convert to compare "
                                                "this one before and after."));
  page->addButton(makePrimaryButton(tr("Open a file…"), "compareFile", [this] { askForFile(); }));
  page->addButton(makeButton(tr("Open a folder…"), "compareFolder", [this] { askForFolder(); }));
  QPushButton* known = makeMenuButton(tr("Recent and cached"), "compareKnown");
  addKnownCheckpoints(known->menu(), [this](const Path& path) { workspace_.open(path); });
  page->addButton(known);
  page->addButton(makeButton(tr("Compare two of its tensors…"), "compareWithin", [this] {
    workspace_.compare({workspace_.current()}, {workspace_.current()});
    compare_->askForTwoTensorsSoon();
  }));
  return page;
}

void MainWindow::addPageFor(Document* document) {
  auto* page = new DocumentPage(workspace_, *document, *selectionActions_);
  documentPages_[document] = page;
  pages_->addWidget(page);
  undo_.addStack(document->undoStack());
  connect(page, &DocumentPage::closeRequested, this, [this, document] { closeDocument(document); });
  connect(page->inspectView(), &InspectView::remarked, this,
          [this](const QString& text) { statusBar()->showMessage(text, 4000); });
  connect(document, &Document::unsavedEditsChanged, this, &MainWindow::updateTitleAndActions);
  connect(document, &Document::selectionChanged, this, &MainWindow::updateTitleAndActions);
  connect(document, &Document::stateChanged, this, [this, document] {
    if (document->state() == Document::State::Ready) rememberRecentFile(fromPath(document->path()));
    updateTitleAndActions();
    // Compare has no place to say why a checkpoint did not open.
    if (document->state() != Document::State::Failed || workspace_.mode() != Mode::Compare) return;
    workspace_.setCurrent(document);
    workspace_.setMode(Mode::Inspect);
  });
}

InspectView* MainWindow::showInspectView() {
  workspace_.setMode(Mode::Inspect);
  return currentPage()->inspectView();
}

ConvertView* MainWindow::showConvertView() {
  workspace_.setMode(Mode::Convert);
  return currentPage()->convertView();
}

void MainWindow::showCurrent() {
  Document* document = workspace_.current();
  topBar_->setVisible(document != nullptr);
  undo_.setActiveStack(document ? document->undoStack() : nullptr);
  if (!document) {
    pages_->setCurrentWidget(start_);
  } else {
    pages_->setCurrentWidget(workspace_.mode() == Mode::Compare ? static_cast<QWidget*>(compare_)
                                                                : documentPages_[document]);
  }
  pages_->currentWidget()->setFocus();
  updateTitleAndActions();
}

void MainWindow::updateTitleAndActions() {
  const Document* document = workspace_.current();
  setWindowTitle(document ? tr("%1%2 — Weighbridge").arg(document->title(), document->hasUnsavedEdits() ? " •" : "")
                          : tr("Weighbridge"));
  for (const auto& [action, condition] : conditions_) action->setEnabled(condition());
}

bool MainWindow::confirmClosing(Document* document) {
  const bool isExporting = documentPages_[document]->convertView()->exporter().isRunning();
  if (!isExporting && !document->hasUnsavedEdits()) return true;
  workspace_.setCurrent(document);
  QMessageBox question(QMessageBox::NoIcon, tr("Close"), {}, QMessageBox::Discard | QMessageBox::Cancel, this);
  question.setTextFormat(Qt::PlainText);
  question.setText((isExporting ? tr("%1 is being exported. Closing it stops the export, and nothing is written.")
                    : document->isExported() ? tr("%1 was exported, but its steps are not saved as a recipe.")
                                             : tr("%1 has steps that you have neither saved nor exported."))
                       .arg(document->title()));
  question.button(QMessageBox::Discard)->setText(isExporting ? tr("Stop and Close") : tr("Discard Steps"));
  if (!isExporting) question.addButton(QMessageBox::Save)->setText(tr("Save Recipe…"));
  question.setDefaultButton(isExporting ? QMessageBox::Cancel : QMessageBox::Save);
  const int answer = question.exec();
  return answer == QMessageBox::Discard ||
         (answer == QMessageBox::Save && showConvertView()->recipeFiles().askToSave());
}

void MainWindow::closeDocument(Document* document) {
  if (!document || !confirmClosing(document)) return;
  documentPages_[document]->forgetUnsavedSteps();
  workspace_.close(document);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  const QList<Document*> documents = workspace_.documents();
  event->setAccepted(std::ranges::all_of(documents, std::bind_front(&MainWindow::confirmClosing, this)));
  if (!event->isAccepted()) return;
  for (DocumentPage* page : std::as_const(documentPages_)) page->forgetUnsavedSteps();
  setSetting(kGeometryKey, saveGeometry());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (localPathsIn(*event->mimeData()).isEmpty()) return;
  // Never a move, after which a file manager would delete the source.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  openAll(localPathsIn(*event->mimeData()));
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Escape) return QMainWindow::keyPressEvent(event);
  JobCenter::instance().stopVisible();
}

bool MainWindow::focusNextPrevChild(bool next) {
  return moveFocusInLayoutOrder(this, next);
}

}  // namespace weighbridge::ui
