#include "ui/widgets/table_view.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>

#include "ui/widgets/controls.h"
#include "ui/widgets/row_copying.h"

namespace weighbridge::ui {

QVariant ColumnTitle::data(int role) const {
  if (role == Qt::TextAlignmentRole) return static_cast<int>(alignment | Qt::AlignVCenter);
  return role == Qt::DisplayRole ? text : QVariant();
}

CellTableModel::CellTableModel(QList<ColumnTitle> columns, QObject* parent)
    : QAbstractTableModel(parent), columns_(std::move(columns)) {}

int CellTableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant CellTableModel::data(const QModelIndex& index, int role) const {
  return index.isValid() && isCellRole(role) ? cell(index.row(), index.column()).data(role) : QVariant();
}

QVariant CellTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  return orientation == Qt::Horizontal ? columns_.value(section).data(role) : QVariant();
}

void CellListModel::setRows(QList<QList<Cell>> cells) {
  beginResetModel();
  rows_ = std::move(cells);
  endResetModel();
}

void typeIntoFilter(QLineEdit& field, const QString& typed) {
  if (typed.isEmpty() || !typed.front().isLetterOrNumber()) return;
  field.setFocus();
  field.setText(typed);
}

TableView::TableView(QAbstractItemModel* model, const char* name) {
  setObjectName(name);
  setModel(model);
  setItemDelegate(new CellDelegate(this));
  setSelectionBehavior(SelectRows);
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);
  setEditTriggers(NoEditTriggers);
  horizontalHeader()->setHighlightSections(false);
  verticalHeader()->hide();
  verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  verticalHeader()->setMinimumSectionSize(1);
  verticalHeader()->setDefaultSectionSize(CellDelegate::rowHeight(fontMetrics()));
}

void TableView::setColumnWidths(const std::vector<int>& characters) {
  for (int column = 0; const int width : characters) {
    horizontalHeader()->setSectionResizeMode(column, width == 0 ? QHeaderView::Stretch : QHeaderView::Interactive);
    if (width > 0) setColumnWidth(column, width * fontMetrics().horizontalAdvance('0') + 12);
    ++column;
  }
}

void TableView::fitRows(int most) {
  const auto fit = [this, most] {
    ensurePolished();
    const int header = horizontalHeader()->isHidden() ? 0 : horizontalHeader()->sizeHint().height();
    setFixedHeight(header + std::clamp(model()->rowCount(), 1, most) * verticalHeader()->defaultSectionSize() + 2);
  };
  connect(model(), &QAbstractItemModel::modelReset, this, fit);
  fit();
}

void TableView::setEmptyText(const QString& text) {
  emptyText_ = text;
  viewport()->update();
}

bool TableView::followArrowKey(const QKeyEvent& event) {
  const bool isArrow = event.key() == Qt::Key_Up || event.key() == Qt::Key_Down;
  if (isArrow) selectRow(currentIndex().row() + (event.key() == Qt::Key_Up ? -1 : 1));
  return isArrow;
}

void TableView::keyboardSearch(const QString& typed) {
  constexpr int kMostSearched = 5000;
  if (filter_) return typeIntoFilter(*filter_, typed);
  if (model()->rowCount() <= kMostSearched) QTableView::keyboardSearch(typed);
}

void TableView::keyPressEvent(QKeyEvent* event) {
  event == QKeySequence::Copy ? copySelection() : QTableView::keyPressEvent(event);
}

void TableView::contextMenuEvent(QContextMenuEvent* event) {
  if (!selectionModel()->hasSelection()) return;
  QMenu* menu = makeContextMenu(this);
  menu->addAction(tr("&Copy"), QKeySequence::Copy, this, &TableView::copySelection);
  menu->popup(event->globalPos());
}

void TableView::copySelection() {
  copySelectedRows(*this, *horizontalHeader());
}

void TableView::paintEvent(QPaintEvent* event) {
  if (model()->rowCount() > 0) return QTableView::paintEvent(event);
  QPainter painter(viewport());
  painter.setPen(colours().muted);
  painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, emptyText_);
}

}  // namespace weighbridge::ui
