#pragma once

#include <QLabel>

#include "ui/widgets/theme.h"

namespace weighbridge::ui {

enum class TextStyle { Body, Strong, Figure, Title, Display };

/// Always plain text, and copyable from its context menu. Use it, not QLabel, for anything that may come from a file.
class Label : public QLabel {
  Q_OBJECT
 public:
  explicit Label(const QString& text = {}, TextStyle style = TextStyle::Body, Tone tone = Tone::Normal);

  /// Shortens the text to the width there is, instead of asking for more; the tooltip then has all of it.
  Label* eliding(Qt::TextElideMode mode = Qt::ElideMiddle);
  Label* wrapping();
  /// Hides the label while the text is empty.
  void showText(const QString& text, Tone tone);

  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  bool event(QEvent* event) override;

 private:
  Qt::TextElideMode elideMode_ = Qt::ElideNone;
};

/// An empty line of muted text, which is cut at its end where it does not fit.
Label* makeCaption();

}  // namespace weighbridge::ui
