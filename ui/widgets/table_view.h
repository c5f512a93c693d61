#pragma once

#include <QAbstractTableModel>
#include <QLineEdit>
#include <QTableView>

#include "ui/widgets/cell_delegate.h"

namespace weighbridge::ui {

struct ColumnTitle {
  QString text;
  Qt::Alignment alignment = Qt::AlignLeft;

  /// What a model's `headerData` returns for `role`.
  QVariant data(int role) const;
};

/// A read-only table that only has to say what each cell shows.
class CellTableModel : public QAbstractTableModel {
  Q_OBJECT
 public:
  CellTableModel(QList<ColumnTitle> columns, QObject* parent);

  int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : rows(); }
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 protected:
  virtual int rows() const = 0;
  virtual Cell cell(int row, int column) const = 0;

 private:
  QList<ColumnTitle> columns_;
};

/// For tables small enough to hold all their cells.
class CellListModel : public CellTableModel {
  Q_OBJECT
 public:
  using CellTableModel::CellTableModel;
  void setRows(QList<QList<Cell>> cells);

 private:
  int rows() const override { return static_cast<int>(rows_.size()); }
  Cell cell(int row, int column) const override { return rows_[row].value(column); }

  QList<QList<Cell>> rows_;
};

/// Sends a letter or digit that was typed in a list to its filter field. Qt's own search would read every row.
void typeIntoFilter(QLineEdit& field, const QString& typed);

/// Selects whole rows, copies them as tab-separated text, and stays quick with a million of them.
class TableView : public QTableView {
  Q_OBJECT
 public:
  TableView(QAbstractItemModel* model, const char* name);

  /// In characters of the font; a column with 0 shares what is left.
  void setColumnWidths(const std::vector<int>& characters);
  /// Makes the table as tall as its rows, and lets it scroll only past `most` of them.
  void fitRows(int most);
  /// Shown while there are no rows.
  void setEmptyText(const QString& text);
  /// Moves the selection for an Up or Down that went to a filter field, and says whether it was one.
  bool followArrowKey(const QKeyEvent& event);
  /// Where typing in the table goes.
  void setFilterField(QLineEdit* field) { filter_ = field; }
  void keyboardSearch(const QString& typed) override;

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void copySelection();

  QString emptyText_;
  QLineEdit* filter_ = nullptr;
};

}  // namespace weighbridge::ui
