#include "ui/widgets/keyboard_focus.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QEvent>
#include <QLayout>
#include <QLineEdit>
#include <QPainter>
#include <QScrollArea>
#include <QSplitter>

#include "ui/widgets/theme.h"

namespace weighbridge::ui {
namespace {

void collectShowing(QWidget* widget, QWidgetList& found);

void collectShowing(const QLayout* layout, QWidgetList& found) {
  for (int i = 0; layout && i < layout->count(); ++i) {
    QLayoutItem* item = layout->itemAt(i);
    item->widget() ? collectShowing(item->widget(), found) : collectShowing(item->layout(), found);
  }
}

void collectShowing(QWidget* widget, QWidgetList& found) {
  if (!widget->isVisible()) return;
  found << widget;
  if (const auto* splitter = qobject_cast<QSplitter*>(widget)) {
    for (int i = 0; i < splitter->count(); ++i) collectShowing(splitter->widget(i), found);
  } else if (const auto* scroller = qobject_cast<QScrollArea*>(widget)) {
    collectShowing(scroller->widget(), found);
  } else {
    collectShowing(widget->layout(), found);
  }
}

class FocusOutline : public QWidget {
 public:
  explicit FocusOutline(QWidget* outlined) : QWidget(outlined) {
    setObjectName("focusOutline");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    resize(outlined->size());
    outlined->installEventFilter(this);
    show();
  }

 private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Resize) resize(parentWidget()->size());
    if (event->type() == QEvent::FocusOut) {
      hide();
      deleteLater();
    }
    return false;
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colours().accent, 2));
    painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), 4, 4);
  }
};

void outlineFocus(QWidget* widget) {
  const bool marksItself =
      qobject_cast<QAbstractButton*>(widget) || qobject_cast<QLineEdit*>(widget) || qobject_cast<QComboBox*>(widget);
  if (!marksItself && widget->hasFocus()) new FocusOutline(widget);
}

}  // namespace

bool moveFocusInLayoutOrder(QWidget* window, bool forwards) {
  QWidgetList widgets;
  collectShowing(window, widgets);
  // An editor inside a table is not in a layout; its table is.
  QWidget* from = window->focusWidget();
  while (from && !widgets.contains(from)) from = from->parentWidget();
  if (!forwards) std::ranges::reverse(widgets);
  std::ranges::rotate(widgets, widgets.begin() + widgets.indexOf(from) + 1);
  const auto next = std::ranges::find_if(widgets, [](const QWidget* widget) {
    return widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy();
  });
  if (next == widgets.end()) return false;
  (*next)->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
  outlineFocus(*next);
  for (QWidget* outer = *next; outer; outer = outer->parentWidget()) {
    if (auto* scroller = qobject_cast<QScrollArea*>(outer)) scroller->ensureWidgetVisible(*next, 0, 12);
  }
  return true;
}

}  // namespace weighbridge::ui
