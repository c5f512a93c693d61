#pragma once

#include <QFrame>

#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"

namespace weighbridge::ui {

/// A rounded panel. With a title it has a header row, whose controls sit on the right.
class Card : public QFrame {
  Q_OBJECT
 public:
  explicit Card(const QString& title = {});

  QVBoxLayout* body() const { return body_; }
  Label* title() const { return title_; }
  /// Muted text after the title.
  Label* hint() const { return hint_; }
  void addControl(QWidget* control) { header_->addWidget(control); }

 private:
  QVBoxLayout* body_;
  QHBoxLayout* header_ = nullptr;
  Label* title_ = nullptr;
  Label* hint_ = nullptr;
};

/// A row of captioned numbers.
class FigureStrip : public Card {
  Q_OBJECT
 public:
  explicit FigureStrip(const QStringList& captions);

  /// `exact` goes in the tooltip.
  void set(int index, const QString& value, const QString& exact = {}, Tone tone = Tone::Normal);
  void setAll(const QString& value);
  QString value(int index) const { return values_[index]->text(); }

 private:
  QList<Label*> values_;
};

/// A message said in place, with links for what to do about it. Hidden until there is one.
class Banner : public Card {
  Q_OBJECT
 public:
  struct Action {
    QString text;
    std::function<void()> run;
  };

  explicit Banner(const char* name);

  void showMessage(const QString& message, Tone tone, const std::vector<Action>& actions = {});
  /// With a last link that hides it.
  void say(const QString& message, Tone tone, std::vector<Action> actions = {});
  QString message() const { return message_->text(); }

 private:
  Label* message_;
  QHBoxLayout* row_;
  QList<QPushButton*> links_;
};

}  // namespace weighbridge::ui
