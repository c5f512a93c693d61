#include "ui/widgets/row_copying.h"

#include <QApplication>
#include <QClipboard>
#include <QDeadlineTimer>
#include <QPointer>
#include <QTimer>

namespace weighbridge::ui {
namespace {

class RowCopier : public QObject {
 public:
  RowCopier(QAbstractItemView& view, const QHeaderView& columns)
      : QObject(&view), columns_(columns), ranges_(view.selectionModel()->selection()) {
    std::ranges::sort(ranges_, {}, &QItemSelectionRange::top);
  }

  void copySome() {
    const QDeadlineTimer slice(10);
    for (; range_ < ranges_.size(); ++range_, row_ = 0) {
      const QItemSelectionRange& range = ranges_[range_];
      if (!range.isValid()) return deleteLater();
      for (; row_ < range.height(); ++row_) {
        if (slice.hasExpired()) return QTimer::singleShot(0, this, &RowCopier::copySome);
        append(range.topLeft().sibling(range.top() + row_, 0));
      }
    }
    if (!text_.isEmpty()) QApplication::clipboard()->setText(text_.chopped(1));
    deleteLater();
  }

 private:
  void append(const QModelIndex& first) {
    QStringList cells;
    for (int column = 0; column < columns_.count(); ++column) {
      if (!columns_.isSectionHidden(column)) cells << first.siblingAtColumn(column).data().toString();
    }
    text_ += cells.join('\t') + '\n';
  }

  const QHeaderView& columns_;
  QItemSelection ranges_;
  qsizetype range_ = 0;
  int row_ = 0;
  QString text_;
};

}  // namespace

void copySelectedRows(QAbstractItemView& view, const QHeaderView& columns) {
  // A long copy that is still under way would land on top of this one.
  static QPointer<RowCopier> latest;
  delete latest;
  latest = new RowCopier(view, columns);
  latest->copySome();
}

}  // namespace weighbridge::ui
