#include "ui/document/recent_files.h"

#include <QSettings>

namespace weighbridge::ui {
namespace {

constexpr const char* kRecentKey = "recent";
constexpr int kMostRecent = 8;

}  // namespace

QStringList recentFiles() {
  return QSettings().value(kRecentKey).toStringList();
}

void rememberRecentFile(const QString& path) {
  QStringList paths = recentFiles();
  paths.removeAll(path);
  paths.prepend(path);
  QSettings().setValue(kRecentKey, paths.mid(0, kMostRecent));
}

void forgetRecentFiles() {
  QSettings().remove(kRecentKey);
}

}  // namespace weighbridge::ui
