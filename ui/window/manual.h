#pragma once

#include <QTextBrowser>

namespace weighbridge::ui {

/// The pages of docs/, which are embedded, in a window of their own. Deletes itself when closed.
class Manual : public QWidget {
  Q_OBJECT
 public:
  explicit Manual(QWidget* parent);

 private:
  class Page;
};

}  // namespace weighbridge::ui
