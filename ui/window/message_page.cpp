#include "ui/window/message_page.h"

namespace weighbridge::ui {

MessagePage::MessagePage()
    : title_((new Label({}, TextStyle::Title))->wrapping()),
      text_((new Label)->wrapping()),
      buttons_(makeRow({nullptr, nullptr})) {
  text_->setObjectName("pageMessage");
  for (Label* label : {title_, text_}) label->setAlignment(Qt::AlignCenter);
  QVBoxLayout* column = makeColumn({nullptr, title_, text_}, 12);
  column->addLayout(buttons_);
  column->addStretch(1);
  QHBoxLayout* row = makeRow({nullptr, nullptr});
  row->insertLayout(1, column, 2);
  setLayout(row);
}

void MessagePage::setMessage(const QString& title, const QString& text) {
  title_->setText(title);
  text_->setText(text);
}

}  // namespace weighbridge::ui
