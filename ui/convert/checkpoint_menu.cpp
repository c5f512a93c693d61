#include "ui/convert/checkpoint_menu.h"

#include <QFileDialog>

#include "ui/widgets/text.h"

namespace weighbridge::ui {

void addCheckpointChoices(QMenu* menu, const Workspace& workspace, const std::function<void(const Path&)>& chosen) {
  for (const Document* document : workspace.documents()) {
    if (document == workspace.current()) continue;
    QAction* action =
        menu->addAction(withoutMnemonics(document->title()), [chosen, path = document->path()] { chosen(path); });
    action->setObjectName("choose_" + document->title());
    action->setToolTip(plainTooltip(displayText(document->path().string())));
  }
  menu->addSeparator();
  const QString start = fromPath(workspace.current()->path().parent_path());
  for (const bool folder : {false, true}) {
    menu->addAction(folder ? QMenu::tr("Choose a F&older…") : QMenu::tr("Choose a &File…"),
                    [=] {
                      QWidget* window = menu->parentWidget()->window();
                      const QString path =
                          folder ? QFileDialog::getExistingDirectory(window, QMenu::tr("Choose a Folder"), start)
                                 : QFileDialog::getOpenFileName(window, QMenu::tr("Choose a File"), start);
                      if (!path.isEmpty()) chosen(toPath(path));
                    })
        ->setObjectName(folder ? "chooseFolder" : "chooseFile");
  }
}

}  // namespace weighbridge::ui
