#pragma once

#include <QLayout>

namespace weighbridge::ui {

/// Sets widgets side by side at their own size, and starts a new line where the next does not fit.
class FlowLayout : public QLayout {
 public:
  explicit FlowLayout(int gap) : gap_(gap) {}
  ~FlowLayout() override { qDeleteAll(items_); }

  void addItem(QLayoutItem* item) override { items_ << item; }
  int count() const override { return static_cast<int>(items_.size()); }
  QLayoutItem* itemAt(int index) const override { return items_.value(index); }
  QLayoutItem* takeAt(int index) override { return index < count() ? items_.takeAt(index) : nullptr; }

  Qt::Orientations expandingDirections() const override { return {}; }
  bool hasHeightForWidth() const override { return true; }
  int heightForWidth(int width) const override;
  QSize sizeHint() const override { return {0, heightForWidth(QLAYOUTSIZE_MAX)}; }
  void setGeometry(const QRect& area) override;

 private:
  QList<QRect> placesWithin(int width) const;

  int gap_;
  QList<QLayoutItem*> items_;
};

}  // namespace weighbridge::ui
