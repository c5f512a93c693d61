#include "ui/window/selection_history.h"

namespace weighbridge::ui {

SelectionHistory::SelectionHistory(Document& document, QObject* parent) : QObject(parent), document_(document) {
  connect(&document, &Document::selectionChanged, this, [this] {
    if (document_.selection() == visited_[position_]) return;
    visited_.resize(++position_);
    visited_.push_back(document_.selection());
  });
}

void SelectionHistory::go(int direction) {
  if (!canGo(direction)) return;
  position_ += direction;
  document_.select(visited_[position_]);
}

}  // namespace weighbridge::ui
