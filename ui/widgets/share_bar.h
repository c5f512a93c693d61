#pragma once

#include <QWidget>

namespace weighbridge::ui {

/// One bar cut into labelled shares of a total in bytes, with a legend for those too narrow to hold their label.
class ShareBar : public QWidget {
  Q_OBJECT
 public:
  struct Share {
    QString name;
    int64_t bytes;
    /// Its place in the palette, for a share that keeps its colour from model to model. Otherwise it goes by size.
    int colour = -1;
  };

  ShareBar();
  void setShares(QList<Share> shares);
  const QList<Share>& shares() const { return shares_; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

 private:
  QRectF areaOf(int index) const;
  QString captionOf(int index) const;

  QList<Share> shares_;
  int64_t total_ = 0;
};

}  // namespace weighbridge::ui
