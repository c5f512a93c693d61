#pragma once

#include <QWidget>
#include <filesystem>
#include <functional>

#include "core/base/progress.h"

namespace weighbridge::ui {

struct FileKind {
  QString title;
  /// In lower case, without the dot.
  QString extension;
};

/// Runs off the UI thread, and throws if it fails. The extension is that of one of the kinds.
using FileWriter = std::function<void(const std::filesystem::path&, const QString& extension, Progress&)>;

/// Asks for a file of one of the kinds, and writes it in the background. `suggestedName` may come from a checkpoint.
void askToSave(QWidget* parent, QString suggestedName, const QList<FileKind>& kinds, FileWriter write);

}  // namespace weighbridge::ui
