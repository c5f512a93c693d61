#include "ui/widgets/tree_view.h"

#include <QKeyEvent>

#include "ui/widgets/row_copying.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

TreeView::TreeView(QAbstractItemModel* model, const char* name, QLineEdit* filter) : filter_(filter) {
  setObjectName(name);
  setModel(model);
  setItemDelegate(new CellDelegate(this));
  setUniformRowHeights(true);
  setIndentation(12);
  setEditTriggers(NoEditTriggers);
}

void TreeView::reveal(const QModelIndex& index) {
  const QRect row = visualRect(index);
  const bool isInView = !row.isEmpty() && row.top() >= 0 && row.bottom() < viewport()->height();
  if (!isInView) scrollTo(index, PositionAtCenter);
  setCurrentIndex(index);
}

void TreeView::keyboardSearch(const QString& typed) {
  typeIntoFilter(*filter_, typed);
}

void TreeView::keyPressEvent(QKeyEvent* event) {
  if (event == QKeySequence::Copy) return copySelectedRows(*this, *header());
  if (event->key() != Qt::Key_Asterisk || !currentIndex().isValid()) return QTreeView::keyPressEvent(event);
  expandBelow(currentIndex().siblingAtColumn(0));
}

void TreeView::expandBelow(const QModelIndex& top) {
  int groupsLeft = 2000;
  // With a layout pending, expanding only takes note.
  scheduleDelayedItemsLayout();
  QModelIndexList queue{top};
  groupsLeft -= !isExpanded(top);
  for (qsizetype i = 0; i < queue.size(); ++i) {
    const QModelIndex group = queue[i];
    expand(group);
    for (int row = 0, rows = model()->rowCount(group); row < rows && groupsLeft > 0; ++row) {
      const QModelIndex child = model()->index(row, 0, group);
      if (child.flags().testFlag(Qt::ItemNeverHasChildren)) continue;
      groupsLeft -= !isExpanded(child);
      queue << child;
    }
  }
}

}  // namespace weighbridge::ui
