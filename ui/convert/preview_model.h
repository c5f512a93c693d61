#pragma once

#include "ui/convert/preview.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// Shows a Preview. Editing a cell of the After column asks for a rename.
class PreviewModel : public CellTableModel {
  Q_OBJECT
 public:
  enum Column { Before, After, ShapeAndType, Rounding, Against };

  explicit PreviewModel(QObject* parent);

  void setPreview(std::shared_ptr<const Preview> preview);
  /// Null for a dropped tensor.
  const Entry* resultAt(int row) const { return preview_->afterOf(preview_->rows[row]); }
  /// -1 if no row has this name in the result.
  int rowOf(std::string_view name) const;

  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

 signals:
  void renamed(const std::string& from, const std::string& to);

 private:
  int rows() const override { return preview_ ? static_cast<int>(preview_->rows.size()) : 0; }
  Cell cell(int row, int column) const override;
  Cell afterCell(const PreviewRow& row) const;
  Cell shapeCell(const PreviewRow& row) const;
  Cell roundingCell(const PreviewRow& row) const;
  Cell fitCell(const PreviewRow& row) const;

  std::shared_ptr<const Preview> preview_;
};

}  // namespace weighbridge::ui
