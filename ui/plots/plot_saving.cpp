#include "ui/plots/plot_saving.h"

#include <qcustomplot.h>

#include "core/io/staging.h"
#include "ui/jobs/save_dialog.h"
#include "ui/widgets/theme.h"

namespace weighbridge::ui {
namespace {

constexpr const char* kSavableProperty = "savablePlot";

QImage imageOfPlot(QWidget* plot, int scale = 2) {
  QImage image(plot->size() * scale, QImage::Format_RGB32);
  image.setDevicePixelRatio(scale);
  image.fill(colours().card);
  QCPPainter painter(&image);
  auto* chart = qobject_cast<QCustomPlot*>(plot);
  chart ? chart->toPainter(&painter) : plot->render(&painter, {}, {}, QWidget::DrawChildren);
  return image;
}

void drawPlotOnPage(QWidget* plot, QPdfWriter& page) {
  QCPPainter painter(&page);
  if (auto* chart = qobject_cast<QCustomPlot*>(plot)) {
    painter.setMode(QCPPainter::pmVectorized);
    return chart->toPainter(&painter);
  }
  // Viewers blur a small image, and Qt would otherwise store it as JPEG.
  painter.setRenderHint(QPainter::LosslessImageRendering);
  painter.drawImage(plot->rect(), imageOfPlot(plot, 3));
}

QByteArray pdfOfPlot(QWidget* plot) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setResolution(plot->logicalDpiX());
  writer.setPageSize(QPageSize(QSizeF(plot->size()) / plot->logicalDpiX(), QPageSize::Inch, {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  drawPlotOnPage(plot, writer);
  return buffer.data();
}

}  // namespace

void offerSaving(QWidget* plot) {
  plot->setProperty(kSavableProperty, true);
  plot->setContextMenuPolicy(Qt::ActionsContextMenu);
  plot->addAction(QObject::tr("Copy Picture"), plot,
                  [plot] { QApplication::clipboard()->setImage(imageOfPlot(plot)); });
  plot->addAction(QObject::tr("Save as PNG or PDF…"), plot,
                  [plot] { askToSavePlot(plot, plot->accessibleName().toLower()); });
}

QList<QWidget*> savablePlotsIn(const QWidget* parent) {
  QList<QWidget*> plots = parent->findChildren<QWidget*>();
  plots.removeIf(
      [](const QWidget* child) { return !child->isVisible() || !child->property(kSavableProperty).toBool(); });
  return plots;
}

void askToSavePlot(QWidget* plot, const QString& suggestedName) {
  const QList<FileKind> kinds{{QObject::tr("PNG picture"), "png"}, {QObject::tr("PDF document"), "pdf"}};
  askToSave(plot, suggestedName, kinds,
            [image = imageOfPlot(plot), pdf = pdfOfPlot(plot)](const std::filesystem::path& path,
                                                               const QString& extension, Progress& /*progress*/) {
              QBuffer png;
              if (extension == "png") image.save(&png, "PNG");
              saveSmallFile(path, (extension == "png" ? png.data() : pdf).toStdString());
            });
}

}  // namespace weighbridge::ui
