#pragma once

#include <QAction>
#include <QHeaderView>

namespace weighbridge::ui {

/// Sizes the tree's columns and shows those the user last chose. Returns an action that switches each, which the
/// header's context menu has too.
QList<QAction*> setUpColumns(QHeaderView* header);

}  // namespace weighbridge::ui
