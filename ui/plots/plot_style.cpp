#include "ui/plots/plot_style.h"

#include <qcustomplot.h>

#include "ui/plots/colour_scale.h"
#include "ui/widgets/theme.h"

namespace weighbridge::ui {

void applyPlotStyle(QCustomPlot& plot) {
  plot.setLocale(QLocale::c());
  plot.setBackground(colours().card);
  plot.setBufferDevicePixelRatio(plot.devicePixelRatioF());
  plot.axisRect()->setMinimumMargins({4, 8, 14, 2});
  for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
    axis->setBasePen(Qt::NoPen);
    axis->setTickPen(Qt::NoPen);
    axis->setSubTicks(false);
    axis->setPadding(0);
    axis->setTickLabelFont(smallFont(plot.font()));
    axis->setTickLabelColor(colours().muted);
    axis->grid()->setPen(colours().border);
    axis->grid()->setZeroLinePen(Qt::NoPen);
  }
  plot.xAxis->grid()->setVisible(false);
}

}  // namespace weighbridge::ui
