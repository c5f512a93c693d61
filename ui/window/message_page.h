#pragma once

#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// Fills a view that has nothing to show yet, and says what to do next.
class MessagePage : public QWidget {
  Q_OBJECT
 public:
  MessagePage();

  void setMessage(const QString& title, const QString& text);
  /// Buttons go in the middle of this row.
  void addButton(QPushButton* button) { buttons_->insertWidget(buttons_->count() - 1, button); }

 private:
  Label* title_;
  Label* text_;
  QHBoxLayout* buttons_;
};

}  // namespace weighbridge::ui
