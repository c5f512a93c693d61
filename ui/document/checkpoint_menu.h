#pragma once

#include <QMenu>

#include "ui/document/workspace.h"

// The ways of choosing a checkpoint, which are the same wherever one is asked for.
namespace weighbridge::ui {

using PathChosen = std::function<void(const Path&)>;

/// Empty if the user cancels.
QStringList askForCheckpointFiles(QWidget* parent);
QString askForCheckpointFolder(QWidget* parent);

/// Where a checkpoint is, in few words: its folder, or the Hugging Face cache.
QString placeOf(const Path& checkpoint);

/// Adds two submenus that keep themselves up to date: the recent checkpoints, and those in the Hugging Face cache.
void addKnownCheckpoints(QMenu* menu, const PathChosen& chosen);

/// Adds the open checkpoints but the current one, the known ones, and actions that ask for a file or a folder.
void addCheckpointChoices(QMenu* menu, const Workspace& workspace, const PathChosen& chosen);

}  // namespace weighbridge::ui
