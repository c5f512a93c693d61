#include "ui/document/checkpoint_menu.h"

#include <QFileDialog>

#include "core/formats/format.h"
#include "core/formats/hub_cache.h"
#include "core/formats/open.h"
#include "ui/document/recent_files.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

/// Without resolving links, a file in the Hugging Face cache keeps its name and its siblings.
constexpr QFileDialog::Option kKeepLinks = QFileDialog::DontResolveSymlinks;

QString lastFolder() {
  return QFileInfo(recentFiles().value(0)).path();
}

QString checkpointFilter() {
  QStringList patterns{"*.index.json"};
  for (const Format* format : allFormats()) {
    for (const std::string_view extension : format->extensions) patterns << "*" + displayText(extension);
  }
  return QMenu::tr("Checkpoints (%1);;All files (*)").arg(patterns.join(' '));
}

void addPath(QMenu* menu, const QString& title, const Path& path, const PathChosen& chosen) {
  QAction* action = menu->addAction(withoutMnemonics(title), menu, [chosen, path] { chosen(path); });
  action->setObjectName("choose_" + title);
  action->setToolTip(plainTooltip(displayText(path.string())));
  menu->setToolTipsVisible(true);
}

void fillWithRecent(QMenu* menu, const PathChosen& chosen) {
  constexpr int kWidestPlace = 320;
  menu->clear();
  for (const QString& text : recentFiles()) {
    const Path path = toPath(text);
    const QString place = menu->fontMetrics().elidedText(placeOf(path), Qt::ElideMiddle, kWidestPlace);
    addPath(menu, displayText(titleOf(path)) + " — " + place, path, chosen);
  }
  if (menu->isEmpty()) menu->addAction(QMenu::tr("None yet"))->setEnabled(false);
}

class CachedModelsMenu : public QMenu {
 public:
  CachedModelsMenu(QMenu* parent, PathChosen chosen)
      : QMenu(tr("&Hugging Face Cache"), parent), chosen_(std::move(chosen)) {
    connect(parent, &QMenu::aboutToShow, this, &CachedModelsMenu::list);
    list();
  }

 private:
  void list() {
    listing_.start(
        {}, [](Progress&) { return cachedModels(); },
        [this](const std::vector<CachedModel>& models) {
          QList<Path> folders;
          for (const CachedModel& model : models) folders << model.folder;
          // The actions may be in view or in the command list by now, so they stay unless something has changed.
          if (std::exchange(folders_, folders) == folders && !isEmpty()) return;
          clear();
          for (const auto& [name, folder] : models) addPath(this, displayText(name), folder, chosen_);
          if (isEmpty()) addAction(tr("No model is cached"))->setEnabled(false);
        });
  }

  PathChosen chosen_;
  QList<Path> folders_;
  Job listing_;
};

}  // namespace

QStringList askForCheckpointFiles(QWidget* parent) {
  return QFileDialog::getOpenFileNames(parent, QMenu::tr("Open Checkpoint"), lastFolder(), checkpointFilter(), nullptr,
                                       kKeepLinks);
}

QString askForCheckpointFolder(QWidget* parent) {
  // Listing the files too shows which folder holds the model.
  return QFileDialog::getExistingDirectory(parent, QMenu::tr("Open Model Folder"), lastFolder(), kKeepLinks);
}

QString placeOf(const Path& checkpoint) {
  const QString folder = displayText(checkpoint.parent_path().string());
  if (folder.contains("/models--") && folder.contains("/snapshots")) return QMenu::tr("Hugging Face cache");
  const bool isAtHome = (folder + "/").startsWith(QDir::homePath() + "/");
  return isAtHome ? "~" + folder.mid(QDir::homePath().size()) : folder;
}

void addKnownCheckpoints(QMenu* menu, const PathChosen& chosen) {
  QMenu* recent = menu->addMenu(QMenu::tr("&Recent"));
  QObject::connect(recent, &QMenu::aboutToShow, recent, [recent, chosen] { fillWithRecent(recent, chosen); });
  menu->addMenu(new CachedModelsMenu(menu, chosen));
}

void addCheckpointChoices(QMenu* menu, const Workspace& workspace, const PathChosen& chosen) {
  for (const Document* document : workspace.documents()) {
    if (document != workspace.current()) addPath(menu, document->title(), document->path(), chosen);
  }
  menu->addSeparator();
  addKnownCheckpoints(menu, chosen);
  const auto addAsking = [&](const QString& title, const std::function<QString(QWidget*)>& ask) {
    menu->addAction(title, [chosen, ask, window = menu->parentWidget()->window()] {
      if (const QString path = ask(window); !path.isEmpty()) chosen(toPath(path));
    });
  };
  addAsking(QMenu::tr("Choose a &File…"), [](QWidget* window) { return askForCheckpointFiles(window).value(0); });
  addAsking(QMenu::tr("Choose a F&older…"), askForCheckpointFolder);
}

}  // namespace weighbridge::ui
