#include "ui/widgets/controls.h"

#include <QKeyEvent>
#include <QScrollBar>
#include <QShortcut>
#include <QToolButton>

#include "ui/widgets/settings.h"

namespace weighbridge::ui {
namespace {

/// Enter presses the button that has the keyboard, and never a dialog's default button in its place.
class Button : public QPushButton {
  using QPushButton::QPushButton;

  void keyPressEvent(QKeyEvent* event) override {
    event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ? click() : QPushButton::keyPressEvent(event);
  }
};

/// With wrapping text inside, Qt would scroll as soon as the content lacks the height it prefers.
class ScrolledContent : public QWidget {
  int heightForWidth(int width) const override { return layout()->minimumHeightForWidth(width); }
};

/// Asks for the width that its content needs, since it never scrolls sideways.
class VerticalScroller : public QScrollArea {
  QSize minimumSizeHint() const override {
    return {widget()->minimumSizeHint().width() + verticalScrollBar()->sizeHint().width(),
            QScrollArea::minimumSizeHint().height()};
  }
  bool event(QEvent* event) override {
    if (event->type() == QEvent::LayoutRequest) updateGeometry();
    return QScrollArea::event(event);
  }
};

template <class Layout>
Layout* makeBox(std::initializer_list<QWidget*> widgets, int spacing) {
  auto* layout = new Layout;
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  for (QWidget* widget : widgets) widget ? layout->addWidget(widget) : layout->addStretch(1);
  return layout;
}

QPushButton* withProperty(QPushButton* button, const char* property) {
  button->setProperty(property, true);
  return button;
}

}  // namespace

QPushButton* makeButton(const QString& text, const char* name, const std::function<void()>& clicked) {
  auto* button = new Button(text);
  button->setObjectName(name);
  button->setAutoDefault(false);
  // A click leaves the keyboard where it was.
  button->setFocusPolicy(Qt::TabFocus);
  if (clicked) QObject::connect(button, &QPushButton::clicked, button, clicked);
  return button;
}

QPushButton* makePrimaryButton(const QString& text, const char* name, const std::function<void()>& clicked) {
  return withProperty(makeButton(text, name, clicked), "primary");
}

QPushButton* makeLink(const QString& text, const char* name, const std::function<void()>& clicked) {
  QPushButton* button = withProperty(makeButton(text, name, clicked), "link");
  button->setCursor(Qt::PointingHandCursor);
  return button;
}

QPushButton* makeToggle(const QString& text, const char* name, const std::function<void(bool)>& toggled) {
  QPushButton* button = makeButton(text, name);
  button->setCheckable(true);
  if (toggled) QObject::connect(button, &QPushButton::toggled, button, toggled);
  return button;
}

QAbstractButton* makeIconButton(const char* icon, const QString& title, const char* name,
                                const std::function<void()>& clicked) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setProperty("bare", true);
  button->setIcon(QIcon(QString(":/icons/%1.svg").arg(icon)));
  button->setIconSize({14, 14});
  button->setToolTip(title);
  button->setAccessibleName(title);
  button->setFocusPolicy(Qt::NoFocus);
  QObject::connect(button, &QToolButton::clicked, button, clicked, Qt::QueuedConnection);
  return button;
}

QPushButton* makeMenuButton(const QString& text, const char* name) {
  QPushButton* button = withProperty(makeButton(text, name), "hasMenu");
  button->setMenu(new QMenu(button));
  button->menu()->setToolTipsVisible(true);
  return button;
}

QMenu* makeContextMenu(QWidget* parent) {
  auto* menu = new QMenu(parent);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  return menu;
}

void emptyMenu(QMenu* menu) {
  menu->clear();
  for (QMenu* submenu : menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly)) submenu->deleteLater();
}

QLineEdit* makeFilterField(const QString& placeholder, const char* name, const std::function<void()>& changed) {
  auto* field = new QLineEdit;
  field->setObjectName(name);
  field->setProperty("filter", true);
  field->setPlaceholderText(placeholder);
  field->setAccessibleName(placeholder);
  field->setClearButtonEnabled(true);
  QObject::connect(field, &QLineEdit::textChanged, field, changed);
  return field;
}

void leadFromFilter(QLineEdit* field, const std::function<void()>& enterList) {
  QObject::connect(field, &QLineEdit::returnPressed, field, enterList);
  new QShortcut(QKeySequence(Qt::Key_Down), field, field, enterList, Qt::WidgetShortcut);
}

QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing) {
  return makeBox<QHBoxLayout>(widgets, spacing);
}

QVBoxLayout* makeColumn(std::initializer_list<QWidget*> widgets, int spacing) {
  return makeBox<QVBoxLayout>(widgets, spacing);
}

QScrollArea* makeScrolling(QLayout* content) {
  auto* inner = new ScrolledContent;
  inner->setObjectName("content");
  inner->setLayout(content);
  QScrollArea* area = new VerticalScroller;
  area->setWidget(inner);
  area->setWidgetResizable(true);
  area->setFocusPolicy(Qt::NoFocus);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return area;
}

QSplitter* makeSplitter(QWidget* left, QWidget* right, int leftWidth, const char* name) {
  auto* splitter = new QSplitter;
  const QString key = QString("splitters/") + name;
  splitter->setHandleWidth(kGap);
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(left);
  splitter->addWidget(right);
  splitter->setStretchFactor(1, 1);
  splitter->setSizes({setting(key, leftWidth).toInt(), 1});
  QObject::connect(splitter, &QSplitter::splitterMoved, splitter, [key](int position) { setSetting(key, position); });
  return splitter;
}

}  // namespace weighbridge::ui
