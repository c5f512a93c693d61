#include "ui/widgets/flow_layout.h"

namespace weighbridge::ui {

QList<QRect> FlowLayout::placesWithin(int width) const {
  QList<QRect> places;
  QPoint next;
  for (const QLayoutItem* item : items_) {
    const QSize size = item->sizeHint();
    if (next.x() > 0 && next.x() + size.width() > width && !item->isEmpty())
      next = {0, next.y() + size.height() + gap_};
    places << QRect(next, size);
    if (!item->isEmpty()) next.rx() += size.width() + gap_;
  }
  return places;
}

int FlowLayout::heightForWidth(int width) const {
  int height = 0;
  for (const QRect& place : placesWithin(width)) height = std::max(height, place.y() + place.height());
  return height;
}

void FlowLayout::setGeometry(const QRect& area) {
  QLayout::setGeometry(area);
  const QList<QRect> places = placesWithin(area.width());
  for (int i = 0; i < count(); ++i) items_[i]->setGeometry(places[i].translated(area.topLeft()));
}

}  // namespace weighbridge::ui
