#pragma once

#include <QStringList>

namespace weighbridge::ui {

/// Newest first.
QStringList recentFiles();
void rememberRecentFile(const QString& path);
void forgetRecentFiles();

}  // namespace weighbridge::ui
