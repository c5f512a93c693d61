#pragma once

#include <QWidget>

namespace weighbridge::ui {

/// Moves the keyboard to the next or previous control of a window in the order of its layouts. Qt's own order is that
/// of creation, which would put a step or a banner that comes later at the very end. A view or a plot is
/// outlined for as long as it then has the keyboard.
bool moveFocusInLayoutOrder(QWidget* window, bool forwards);

}  // namespace weighbridge::ui
