#include "ui/window/example.h"

#include <QDir>
#include <QFile>
#include <QStandardPaths>

#include "core/io/staging.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

QByteArray contentsOf(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

}  // namespace

std::vector<std::filesystem::path> unpackExample() {
  std::vector<std::filesystem::path> folders;
  for (const QString name : {"/example/base", "/example/fine-tuned"}) {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::CacheLocation) + name);
    folder.mkpath(".");
    for (const QFileInfo& embedded : QDir(":" + name).entryInfoList(QDir::Files)) {
      const QByteArray contents = contentsOf(embedded.filePath());
      const QString target = folder.filePath(embedded.fileName());
      if (contentsOf(target) != contents) saveSmallFile(toPath(target), contents.toStdString());
    }
    folders.push_back(toPath(folder.path()));
  }
  return folders;
}

}  // namespace weighbridge::ui
