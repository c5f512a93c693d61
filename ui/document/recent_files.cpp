#include "ui/document/recent_files.h"

#include "ui/widgets/settings.h"

namespace weighbridge::ui {
namespace {

constexpr const char* kRecentKey = "recent";
constexpr int kMostRecent = 8;

}  // namespace

QStringList recentFiles() {
  return setting(kRecentKey).toStringList();
}

void rememberRecentFile(const QString& path) {
  changeSettings([path](QSettings& settings) {
    QStringList paths = settings.value(kRecentKey).toStringList();
    paths.removeAll(path);
    paths.prepend(path);
    settings.setValue(kRecentKey, paths.mid(0, kMostRecent));
  });
}

void forgetRecentFiles() {
  removeSetting(kRecentKey);
}

}  // namespace weighbridge::ui
