#pragma once

#include <QAction>
#include <QHeaderView>

#include "core/tensor/checkpoint.h"

namespace weighbridge::ui {

/// Sizes the tree's columns and shows those the user last chose. Returns an action that switches each, which the
/// header's context menu has too.
QList<QAction*> setUpColumns(QHeaderView* header);

/// The longest texts of the Shape and Type columns. Made off the UI thread.
struct ColumnContents {
  explicit ColumnContents(const Checkpoint& checkpoint);
  /// Leaves the names all the room that the two can spare.
  void fit(QHeaderView* header) const;

  std::string shape;
  /// What the Shape column says of a group: "888 layers".
  std::string repeats;
  std::string type = "mixed";
};

}  // namespace weighbridge::ui
