#pragma once

#include <QAbstractItemView>
#include <QHeaderView>

namespace weighbridge::ui {

/// Puts the selected rows on the clipboard as tab-separated text, without the hidden columns. Very many rows are
/// gathered a few at a time, between events, and given up if the model is reset meanwhile.
void copySelectedRows(QAbstractItemView& view, const QHeaderView& columns);

}  // namespace weighbridge::ui
