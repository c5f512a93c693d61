#pragma once

#include <QMainWindow>
#include <QStackedWidget>
#include <QUndoGroup>

#include "ui/document/selection_actions.h"

namespace weighbridge::ui {

class CompareView;
class ConvertView;
class DocumentPage;
class InspectView;
class StartPage;
class TopBar;

class MainWindow : public QMainWindow {
  Q_OBJECT
 public:
  MainWindow();
  ~MainWindow() override;

  Workspace& workspace() { return workspace_; }
  /// Two paths are compared. The recipe, if any, is for the first.
  void openAll(const QStringList& paths, const QString& recipe = {});
  void openExample();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool focusNextPrevChild(bool next) override;

 private:
  // In main_window_menus.cpp.
  QList<QAction*> addFileMenu();
  void addEditMenu();
  void addViewMenu();
  void addInspectMenu();
  void addConvertMenu();
  void addHelpMenu();
  QAction* enabledWhile(std::function<bool()> condition, QAction* action);
  /// An action that is enabled while the current document is open.
  QAction* needingDocument(QAction* action);
  bool hasReadyDocument() const;
  void focusFilter();
  void showNeighbourTab(int offset);

  void askForFile();
  void askForFolder();
  QWidget* makeCompareInvitation();
  void addPageFor(Document* document);
  DocumentPage* currentPage() const { return documentPages_.value(workspace_.current()); }
  InspectView* showInspectView();
  ConvertView* showConvertView();
  void showCurrent();
  void updateTitleAndActions();
  bool confirmClosing(Document* document);
  void closeDocument(Document* document);

  Workspace workspace_;
  QUndoGroup undo_;
  SelectionActions* selectionActions_;
  QList<std::pair<QAction*, std::function<bool()>>> conditions_;
  TopBar* topBar_;
  QStackedWidget* pages_;
  StartPage* start_;
  CompareView* compare_;
  QHash<Document*, DocumentPage*> documentPages_;
  Job unpacking_;
};

}  // namespace weighbridge::ui
