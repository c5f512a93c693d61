#include "ui/widgets/share_bar.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <array>

#include "core/base/text.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

namespace weighbridge::ui {
namespace {

constexpr int kShareBarHeight = 26;
constexpr qreal kNarrowestShare = 5;

QColor shareColour(int index) {
  static constexpr std::array<QRgb, 11> kColours{0x2f6fde, 0xc4690e, 0x178f82, 0x0e7fa8, 0x5b8a22, 0x8860d0,
                                                 0xc2477f, 0x9a7b10, 0xb5483a, 0x7d6a58, 0x66708a};
  return kColours[index % kColours.size()];
}

}  // namespace

ShareBar::ShareBar() {
  setFixedHeight(kShareBarHeight + fontMetrics().height() + 7);
}

void ShareBar::setShares(QList<Share> shares) {
  shares_ = std::move(shares);
  shares_.removeIf([](const Share& share) { return share.bytes == 0; });
  std::ranges::stable_sort(shares_, std::greater(), &Share::bytes);
  total_ = 0;
  for (const Share& share : shares_) total_ += share.bytes;
  QStringList captions;
  for (int i = 0; i < shares_.size(); ++i) captions << captionOf(i);
  setAccessibleName(captions.join(", "));
  update();
}

QRectF ShareBar::areaOf(int index) const {
  const qreal perByte =
      (width() + 2 - kNarrowestShare * static_cast<qreal>(shares_.size())) / static_cast<qreal>(total_);
  const auto widthOf = [&](int i) { return kNarrowestShare + static_cast<qreal>(shares_[i].bytes) * perByte; };
  qreal left = 0;
  for (int i = 0; i < index; ++i) left += widthOf(i);
  return {left, 0, widthOf(index) - 2, kShareBarHeight};
}

QString ShareBar::captionOf(int index) const {
  const double share = static_cast<double>(shares_[index].bytes) / static_cast<double>(total_);
  return shares_[index].name + " " + displayText(formatShare(share));
}

void ShareBar::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  QRectF legend(0, kShareBarHeight + 7, width(), fontMetrics().height());
  for (int i = 0; i < shares_.size(); ++i) {
    const QRectF area = areaOf(i);
    painter.setPen(Qt::NoPen);
    painter.setBrush(shareColour(shares_[i].colour < 0 ? i : shares_[i].colour));
    painter.drawRoundedRect(area, 3, 3);
    const QString entry = shares_[i].name + " " + displayText(formatBytes(shares_[i].bytes));
    const int entryWidth = fontMetrics().horizontalAdvance(entry) + 14;
    if (entryWidth <= legend.width()) {
      painter.drawRoundedRect(QRectF(legend.left(), legend.center().y() - 4, 8, 8), 2, 2);
      painter.setPen(colours().muted);
      painter.drawText(legend.adjusted(14, 0, 0, 0), Qt::AlignVCenter, entry);
    }
    legend.setLeft(legend.left() + entryWidth + 16);
    painter.setPen(Qt::white);
    for (const QString& caption : {captionOf(i), shares_[i].name}) {
      if (fontMetrics().horizontalAdvance(caption) + 14 > area.width()) continue;
      painter.drawText(area.adjusted(8, 0, 0, 0), Qt::AlignVCenter, caption);
      break;
    }
  }
}

bool ShareBar::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  for (int i = 0; i < shares_.size(); ++i) {
    if (!areaOf(i).adjusted(0, 0, 2, 0).contains(help->pos())) continue;
    QToolTip::showText(help->globalPos(),
                       plainTooltip(captionOf(i) + "\n" + displayText(counted(shares_[i].bytes, "byte"))), this);
  }
  return true;
}

}  // namespace weighbridge::ui
