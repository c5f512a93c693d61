#pragma once

class QCustomPlot;

namespace weighbridge::ui {

/// Gives a plot the theme's colours and the quiet look of this window: no frame, no tick marks, a faint grid.
void applyPlotStyle(QCustomPlot& plot);

}  // namespace weighbridge::ui
