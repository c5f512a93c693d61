#include "ui/widgets/label.h"

#include <QApplication>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QMenu>
#include <QPainter>
#include <QToolTip>
#include <array>

#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

Label::Label(const QString& text, TextStyle style, Tone tone) {
  static constexpr std::array kScales{1.0, 1.0, 1.3, 1.35, 2.3};
  setTextFormat(Qt::PlainText);
  setText(text);
  setTone(this, tone);
  if (style == TextStyle::Body) return;
  QFont styled = font();
  styled.setWeight(QFont::DemiBold);
  styled.setPointSizeF(styled.pointSizeF() * kScales[static_cast<size_t>(style)]);
  setFont(styled);
}

Label* Label::eliding(Qt::TextElideMode mode) {
  elideMode_ = mode;
  return this;
}

Label* Label::wrapping() {
  setWordWrap(true);
  // A selectable label also breaks inside a long name, where a plain one would clip it.
  setTextInteractionFlags(Qt::TextSelectableByMouse);
  return this;
}

void Label::showText(const QString& text, Tone tone) {
  setText(text);
  setTone(this, tone);
  setHidden(text.isEmpty());
}

QSize Label::minimumSizeHint() const {
  const QSize size = QLabel::minimumSizeHint();
  return elideMode_ != Qt::ElideNone || wordWrap() ? QSize(std::min(size.width(), 30), size.height()) : size;
}

void Label::paintEvent(QPaintEvent* event) {
  if (elideMode_ == Qt::ElideNone) return QLabel::paintEvent(event);
  QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()),
                          fontMetrics().elidedText(text(), elideMode_, contentsRect().width()));
}

void Label::contextMenuEvent(QContextMenuEvent* event) {
  QMenu* menu = makeContextMenu(this);
  menu->addAction(tr("Copy"), [copied = hasSelectedText() ? selectedText() : text()] {
    QApplication::clipboard()->setText(copied);
  });
  menu->popup(event->globalPos());
}

bool Label::event(QEvent* event) {
  const bool isCut = event->type() == QEvent::ToolTip && elideMode_ != Qt::ElideNone && sizeHint().width() > width();
  if (!isCut || !toolTip().isEmpty()) return QLabel::event(event);
  QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTooltip(text()), this);
  return true;
}

Label* makeCaption() {
  return (new Label({}, TextStyle::Body, Tone::Muted))->eliding(Qt::ElideRight);
}

}  // namespace weighbridge::ui
