#pragma once

#include <QColor>
#include <QFont>
#include <QPainter>
#include <array>

namespace weighbridge::ui {

/// The values at the two ends of a colour map.
struct ColourRange {
  double low = 0;
  double high = 1;

  bool isSigned() const { return low < 0 && high > 0; }
  bool operator==(const ColourRange&) const = default;
};

/// Diverging around zero for a signed range, and otherwise Viridis. NaN and infinity have colours outside both.
class ColourScale {
 public:
  static constexpr QRgb kNaN = 0xffff2bd1;
  static constexpr QRgb kInfinity = 0xff00e5c3;

  explicit ColourScale(ColourRange range);

  QRgb colourOf(double value) const;
  /// Upright, with the given captions beside its ends.
  void drawBar(QPainter& painter, const QRectF& bar, const QString& low, const QString& high) const;

 private:
  ColourRange range_;
  std::array<QRgb, 257> table_{};
};

/// Black or white, whichever reads better.
QColor inkOn(QRgb background);
/// The font of axis labels.
QFont smallFont(QFont font);

}  // namespace weighbridge::ui
