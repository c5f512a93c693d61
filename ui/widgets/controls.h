#pragma once

#include <QBoxLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <functional>

// Ordinary Qt controls, set up the way this window uses them. `name` is the object name that tests look for.
namespace weighbridge::ui {

/// The space between cards, and around them.
inline constexpr int kGap = 10;

QPushButton* makeButton(const QString& text, const char* name, const std::function<void()>& clicked = {});
/// The one button that finishes a task.
QPushButton* makePrimaryButton(const QString& text, const char* name, const std::function<void()>& clicked = {});
QPushButton* makeLink(const QString& text, const char* name, const std::function<void()>& clicked = {});
QPushButton* makeToggle(const QString& text, const char* name, const std::function<void(bool)>& toggled = {});
/// A small button without a frame; `icon` names one of the embedded icons. What it does may delete it.
QAbstractButton* makeIconButton(const char* icon, const QString& title, const char* name,
                                const std::function<void()>& clicked);
/// Fill its `menu()`.
QPushButton* makeMenuButton(const QString& text, const char* name);
/// To fill and then `popup`. It deletes itself when closed.
QMenu* makeContextMenu(QWidget* parent);
/// Unlike `QMenu::clear`, this deletes the submenus too.
void emptyMenu(QMenu* menu);
QLineEdit* makeFilterField(const QString& placeholder, const char* name, const std::function<void()>& changed);
/// Runs `enterList` on Enter or Down in the field.
void leadFromFilter(QLineEdit* field, const std::function<void()>& enterList);

/// Layouts without margins. A null widget is a stretch.
QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing = 8);
QVBoxLayout* makeColumn(std::initializer_list<QWidget*> widgets, int spacing = kGap);

/// Scrolls vertically only.
QScrollArea* makeScrolling(QLayout* content);
/// Two panes. The left keeps its width as the window is resized, and that is remembered under `name`.
QSplitter* makeSplitter(QWidget* left, QWidget* right, int leftWidth, const char* name);

}  // namespace weighbridge::ui
