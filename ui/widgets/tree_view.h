#pragma once

#include <QLineEdit>
#include <QTreeView>

namespace weighbridge::ui {

/// Paints Cells, and stays quick with a million rows.
class TreeView : public QTreeView {
  Q_OBJECT
 public:
  /// Typing in the tree goes to `filter`.
  TreeView(QAbstractItemModel* model, const char* name, QLineEdit* filter);

  /// Makes it the current row, and brings it to the middle if it is out of view.
  void reveal(const QModelIndex& index);
  void keyboardSearch(const QString& typed) override;

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  /// Level by level, and only as many groups as can be laid out at once. Asking again opens more.
  void expandBelow(const QModelIndex& top);

  QLineEdit* filter_;
};

}  // namespace weighbridge::ui
