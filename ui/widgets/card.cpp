#include "ui/widgets/card.h"

#include "ui/widgets/text.h"

namespace weighbridge::ui {

Card::Card(const QString& title) : body_(new QVBoxLayout(this)) {
  setProperty("card", true);
  body_->setContentsMargins(12, 9, 12, 10);
  body_->setSpacing(8);
  if (title.isEmpty()) return;
  title_ = (new Label(title, TextStyle::Strong))->eliding();
  hint_ = makeCaption();
  hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  header_ = makeRow({title_});
  header_->addWidget(hint_, 1);
  body_->addLayout(header_);
}

FigureStrip::FigureStrip(const QStringList& captions) {
  QHBoxLayout* row = makeRow({}, 16);
  for (const QString& caption : captions) {
    values_ << new Label({}, TextStyle::Figure);
    values_.back()->setAccessibleDescription(caption);
    row->addLayout(makeColumn({new Label(caption, TextStyle::Body, Tone::Muted), values_.back()}, 0), 1);
  }
  body()->addLayout(row);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void FigureStrip::set(int index, const QString& value, const QString& exact, Tone tone) {
  values_[index]->setText(value);
  values_[index]->setToolTip(plainTooltip(exact));
  setTone(values_[index], tone);
}

void FigureStrip::setAll(const QString& value) {
  for (int i = 0; i < values_.size(); ++i) set(i, value, {}, Tone::Muted);
}

Banner::Banner(const char* name) : message_((new Label)->wrapping()), row_(makeRow({})) {
  setObjectName(name);
  row_->addWidget(message_, 1);
  body()->addLayout(row_);
  hide();
}

void Banner::showMessage(const QString& message, Tone tone, const std::vector<Action>& actions) {
  message_->setText(message);
  setTone(message_, tone == Tone::Error ? tone : Tone::Normal);
  setTone(this, tone);
  for (QPushButton* link : std::exchange(links_, {})) {
    link->hide();
    link->deleteLater();
  }
  for (const Action& action : actions) {
    links_ << makeLink(withoutMnemonics(action.text), "bannerAction", action.run);
    row_->addWidget(links_.back());
  }
  setHidden(message.isEmpty());
}

void Banner::say(const QString& message, Tone tone, std::vector<Action> actions) {
  actions.push_back({tr("Dismiss"), [this] { hide(); }});
  showMessage(message, tone, actions);
}

}  // namespace weighbridge::ui
