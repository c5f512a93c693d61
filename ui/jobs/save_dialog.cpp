#include "ui/jobs/save_dialog.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>
#include <QStatusBar>

#include "ui/jobs/job.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

void reportUnsaved(QWidget* window, const QString& why) {
  auto* box = new QMessageBox(QMessageBox::Warning, QObject::tr("Not saved"), why, QMessageBox::Ok, window);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

/// Belongs to the window, so that moving on to another page does not stop it.
class BackgroundSave : public QObject {
 public:
  BackgroundSave(QWidget* window, const QString& path, const QString& extension, const FileWriter& write)
      : QObject(window) {
    job_.start(
        tr("Saving %1").arg(QFileInfo(path).fileName()),
        [=](Progress& progress) {
          write(toPath(path), extension, progress);
          return true;
        },
        [this, window, path](bool) {
          if (auto* bar = window->findChild<QStatusBar*>()) bar->showMessage(tr("Saved %1").arg(path), 5000);
          deleteLater();
        },
        [this, window](const JobFailure& failure) {
          if (!failure.stopped) reportUnsaved(window, failure.message);
          deleteLater();
        });
  }

 private:
  Job job_;
};

}  // namespace

void askToSave(QWidget* parent, QString suggestedName, const QList<FileKind>& kinds, FileWriter write) {
  QWidget* window = parent->window();
  QStringList filters;
  for (const auto& [title, extension] : kinds) filters << QString("%1 (*.%2)").arg(title, extension);
  auto* dialog = new QFileDialog(window, QObject::tr("Save"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilters(filters);
  dialog->setDefaultSuffix(kinds.front().extension);
  suggestedName.replace(QRegularExpression(R"([^\w.-]|^\.)"), "_");
  dialog->selectFile(suggestedName.right(200) + "." + kinds.front().extension);
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog, kinds, filters](const QString& filter) {
    dialog->setDefaultSuffix(kinds.value(filters.indexOf(filter), kinds.front()).extension);
  });
  QObject::connect(dialog, &QFileDialog::fileSelected, window,
                   [window, dialog, kinds, write = std::move(write)](QString path) {
                     QString extension = QFileInfo(path).suffix().toLower();
                     if (std::ranges::count(kinds, extension, &FileKind::extension) == 0) {
                       // Tensor names have dots, which the dialog takes for an extension. It has not asked about this
                       // name.
                       extension = dialog->defaultSuffix();
                       path += "." + extension;
                       if (QFileInfo::exists(path)) {
                         return reportUnsaved(
                             window, QObject::tr("%1 exists. Choose it by its whole name to replace it.").arg(path));
                       }
                     }
                     new BackgroundSave(window, path, extension, write);
                   });
  dialog->open();
}

}  // namespace weighbridge::ui
