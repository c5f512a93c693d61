#pragma once

#include "ui/document/document.h"

namespace weighbridge::ui {

/// What has been selected in a document, for going back and forward as in a browser.
class SelectionHistory : public QObject {
  Q_OBJECT
 public:
  SelectionHistory(Document& document, QObject* parent);

  /// −1 is back and +1 forward.
  void go(int direction);
  bool canGo(int direction) const { return position_ + direction >= 0 && position_ + direction < std::ssize(visited_); }

 private:
  Document& document_;
  std::vector<Selection> visited_{Selection()};
  int position_ = 0;
};

}  // namespace weighbridge::ui
