#pragma once

#include <QMenu>

#include "ui/document/workspace.h"

namespace weighbridge::ui {

/// Adds an action for each open checkpoint but the current one, and two that ask for a file or a folder.
void addCheckpointChoices(QMenu* menu, const Workspace& workspace, const std::function<void(const Path&)>& chosen);

}  // namespace weighbridge::ui
