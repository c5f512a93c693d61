#include "ui/plots/colour_scale.h"

#include <cmath>
#include <span>

#include "ui/widgets/theme.h"

namespace weighbridge::ui {
namespace {

using ColourStops = std::array<QRgb, 9>;

constexpr ColourStops kViridis{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                               0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
// Zero is close to the card's colour in either theme.
constexpr ColourStops kSignedOnLight{0x123f8c, 0x2f6fde, 0x86b0f0, 0xd0e0f7, 0xf7f7f8,
                                     0xf9dccb, 0xf0a07c, 0xd6502f, 0x8c1616};
constexpr ColourStops kSignedOnDark{0x9cc8ff, 0x4a8cec, 0x2555a8, 0x1f3050, 0x1b1d22,
                                    0x4a2524, 0x9c3529, 0xe0673f, 0xffb98a};

QRgb colourBetween(const ColourStops& stops, double place) {
  const double position = place * (stops.size() - 1);
  const size_t index = std::min(static_cast<size_t>(position), stops.size() - 2);
  const auto mix = [&](int (*channel)(QRgb)) {
    return qRound(std::lerp(channel(stops[index]), channel(stops[index + 1]), position - static_cast<double>(index)));
  };
  return qRgb(mix(qRed), mix(qGreen), mix(qBlue));
}

}  // namespace

ColourScale::ColourScale(ColourRange range) : range_(range) {
  const ColourStops& stops = !range.isSigned() ? kViridis : Theme::instance().isDark() ? kSignedOnDark : kSignedOnLight;
  for (size_t i = 0; i < table_.size(); ++i) table_[i] = colourBetween(stops, static_cast<double>(i) / 256);
}

QRgb ColourScale::colourOf(double value) const {
  if (!std::isfinite(value)) return std::isnan(value) ? kNaN : kInfinity;
  const double place = range_.isSigned()          ? 0.5 + 0.5 * value / (value < 0 ? -range_.low : range_.high)
                       : range_.high > range_.low ? (value - range_.low) / (range_.high - range_.low)
                                                  : 0.5;
  return table_[qRound(std::clamp(place, 0.0, 1.0) * 256)];
}

void ColourScale::drawBar(QPainter& painter, const QRectF& bar, const QString& low, const QString& high) const {
  QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
  for (size_t i = 0; i < table_.size(); i += 32) gradient.setColorAt(static_cast<double>(i) / 256, table_[i]);
  painter.fillRect(bar, gradient);
  painter.setPen(colours().muted);
  const QRectF captions(bar.right() + 5, bar.top() - 2, 200, bar.height() + 4);
  painter.drawText(captions, Qt::AlignTop, high);
  painter.drawText(captions, Qt::AlignBottom, low);
  if (range_.isSigned()) painter.drawText(captions, Qt::AlignVCenter, "0");
}

QColor inkOn(QRgb background) {
  return qGray(background) > 140 ? Qt::black : Qt::white;
}

QFont smallFont(QFont font) {
  font.setPointSizeF(font.pointSizeF() * 0.88);
  return font;
}

}  // namespace weighbridge::ui
