#pragma once

#include <QString>
#include <optional>

#include "core/analysis/elements.h"
#include "core/analysis/heatmap.h"
#include "ui/plots/colour_scale.h"

namespace weighbridge::ui {

/// All that is read in order to draw one view of a matrix. Made off the UI thread.
struct MatrixFrame {
  struct Request {
    TensorPtr matrix;
    Box region;
    /// The most pixels there is room for.
    QSize pixels;
    Reduction reduction;
    /// A line plot takes each pixel's maximum as the picture, and its minimum too.
    bool isLine;
  };

  MatrixFrame(const Request& request, Progress& progress);

  bool showsSingleElements() const { return std::ssize(picture.pixels) == region.count(); }
  bool holds(const Shape& element) const;
  /// The place in the picture of the pixel over an element that it holds.
  int64_t pixelOver(const Shape& element) const;

  Box region;
  DType dtype;
  Reduction reduction;
  Heatmap picture;
  Heatmap minima;
  /// Of the region, where it is small.
  std::vector<ExactValue> exact;
  ColourRange fitted;
  /// Pixels that are too few to notice unaided: those not finite, or the only ones that are not zero.
  std::vector<int64_t> rare;
  /// `fitted` is then only a stand-in.
  bool isAllZero = false;
  bool hasNaN = false;
  bool hasInfinity = false;
};

/// As `formatElement`, with a real minus sign and NaN spelled as elsewhere in the window.
QString elementText(const ExactValue& value, DType dtype);

}  // namespace weighbridge::ui
