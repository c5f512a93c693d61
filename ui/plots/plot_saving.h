#pragma once

#include <QWidget>

namespace weighbridge::ui {

/// Gives a plot a context menu that copies it, and saves it as PNG or PDF.
void offerSaving(QWidget* plot);

/// The plots inside a widget that offer saving and are visible.
QList<QWidget*> savablePlotsIn(const QWidget* parent);

/// Asks for a file, whose extension picks PNG or PDF.
void askToSavePlot(QWidget* plot, const QString& suggestedName);

}  // namespace weighbridge::ui
