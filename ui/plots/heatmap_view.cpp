#include "ui/plots/heatmap_view.h"

#include <QScopedValueRollback>

#include "core/base/text.h"
#include "ui/plots/plot_saving.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

HeatmapView::HeatmapView() {
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setMinimumSize(200, 50);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  offerSaving(this);
  delay_.setSingleShot(true);
  connect(&delay_, &QTimer::timeout, this, &HeatmapView::read);
  connect(&Theme::instance(), &Theme::changed, this, &HeatmapView::recolour);
}

void HeatmapView::setTensor(TensorPtr tensor) {
  if (tensor == tensor_) return;
  tensor_ = std::move(tensor);
  matrix_.reset();
  frame_.reset();
  chosenRange_.reset();
  setPlane(Plane::defaultFor(tensor_ ? tensor_->shape() : Shape()));
}

void HeatmapView::setPlane(const Plane& plane) {
  if (matrix_ && plane == plane_) return;
  const bool keepsAxes = matrix_ && plane.rowAxis == plane_.rowAxis && plane.columnAxis == plane_.columnAxis &&
                         plane.flattens == plane_.flattens;
  plane_ = plane;
  picked_.reset();
  overview_.reset();
  picking_.abandon();
  reading_.abandon();
  const std::string problem = tensor_ ? whyNoValues(*tensor_) : "";
  message_ = !problem.empty()                   ? tr("No picture: %1.").arg(displayText(problem))
             : tensor_ && tensor_->count() == 0 ? tr("There are no elements.")
                                                : QString();
  matrix_ = tensor_ && message_.isEmpty() ? matrixOf(tensor_, plane_) : nullptr;
  if (!keepsAxes) {
    frame_.reset();
    viewport_.matrix = matrix_ ? QSizeF(matrix_->shape()[1], matrix_->shape()[0]) : QSizeF(1, 1);
    viewport_.visible = viewport_.whole();
  }
  setAccessibleName(isLinePlot() ? tr("Line plot") : tr("Heatmap"));
  layOut();
  emit viewChanged();
}

void HeatmapView::setReduction(Reduction reduction) {
  if (std::exchange(reduction_, reduction) == reduction) return;
  overview_.reset();
  chosenRange_.reset();
  readSoon();
}

void HeatmapView::setRowLabels(RowLabels labels) {
  rowLabels_ = std::move(labels);
  layOut();
}

void HeatmapView::setColourRange(std::optional<ColourRange> range) {
  if (std::exchange(chosenRange_, range) == range) return;
  recolour();
  emit colourRangeChanged();
}

ColourRange HeatmapView::colourRange() const {
  if (chosenRange_ && reduction_ != Reduction::NonZeroShare) return *chosenRange_;
  std::optional<ColourRange> shared;
  for (const HeatmapView* view : colourPartners_) {
    if (!view || !view->frame_ || view->frame_->isAllZero || (view != this && !view->isVisible())) continue;
    const ColourRange own = view->frame_->fitted;
    shared = shared ? ColourRange{std::min(shared->low, own.low), std::max(shared->high, own.high)} : own;
  }
  return shared.value_or(frame_ ? frame_->fitted : ColourRange());
}

void HeatmapView::fit() {
  setVisiblePart(viewport_.whole());
}

QPointF HeatmapView::centreOf(const Shape& index) const {
  return {static_cast<double>(plane_.columnOf(index)) + 0.5, static_cast<double>(plane_.rowOf(index)) + 0.5};
}

void HeatmapView::goTo(const Shape& index) {
  pick(index);
  if (!picked_) return;
  const QSizeF closest = viewport_.zoomed(1e18, {}, largestCell() * 0.8).size();
  setVisiblePart(viewport_.centredOn(centreOf(index), closest));
}

void HeatmapView::pick(const Shape& index) {
  if (!matrix_ || picked_ == index) return;
  setPlane(plane_.through(index));
  picked_ = index;
  pickedValue_.reset();
  picking_.start(
      {},
      [tensor = tensor_, index](Progress&) { return exactValues(*tensor, {index, Shape(index.size(), 1)}).front(); },
      [this, index](const ExactValue& value) {
        pickedValue_ = value;
        setAccessibleDescription(describeElement(index, elementText(value, tensor_->dtype())));
        emit readoutChanged(readout());
      });
  if (!viewport_.visible.contains(centreOf(index))) {
    setVisiblePart(viewport_.centredOn(centreOf(index), viewport_.visible.size()));
  }
  update();
  emit viewChanged();
}

void HeatmapView::linkTo(HeatmapView* other) {
  connect(this, &HeatmapView::viewChanged, other, [this, other] { other->follow(*this); });
  connect(other, &HeatmapView::viewChanged, this, [this, other] { follow(*other); });
}

void HeatmapView::follow(HeatmapView& leader) {
  if (leader.isFollowing_ && isFollowing_) return;
  if (!matrix_ || !leader.matrix_ || tensor_->shape() != leader.tensor_->shape()) return;
  // While both are marked, the steps of following do not echo back.
  const QScopedValueRollback following(isFollowing_, true);
  const QScopedValueRollback leading(leader.isFollowing_, true);
  setPlane(leader.plane_);
  if (leader.picked_) pick(*leader.picked_);
  setVisiblePart(leader.viewport_.visible);
}

void HeatmapView::shareColoursWith(HeatmapView* other) {
  for (const auto& [from, to] : {std::pair(this, other), std::pair(other, this)}) {
    to->colourPartners_ << from;
    connect(from, &HeatmapView::colourRangeChanged, to, &HeatmapView::recolour);
  }
}

QSizeF HeatmapView::largestCell() const {
  const QFontMetricsF metrics(smallFont(font()));
  return {isLinePlot() ? 40 : metrics.horizontalAdvance("−0.000888888") + 14, metrics.height() * 2.4};
}

void HeatmapView::zoom(double factor, QPointF fixedElement) {
  setVisiblePart(viewport_.zoomed(factor, fixedElement, largestCell()));
}

void HeatmapView::setVisiblePart(const QRectF& part) {
  // QRectF's own comparison is fuzzy, and would not see a step along a billion elements.
  const auto edges = [](const QRectF& r) { return std::tuple(r.x(), r.y(), r.width(), r.height()); };
  if (edges(part) == edges(viewport_.visible)) return;
  viewport_.visible = part;
  readSoon();
  emit viewChanged();
}

void HeatmapView::layOut() {
  const QFontMetrics metrics(smallFont(font()));
  const QString widestLeft = isLinePlot() ? "−0.000888" : QString::number(std::llround(viewport_.matrix.height()));
  const int left = metrics.horizontalAdvance(widestLeft) + 8 + (rowLabels_ && !isLinePlot() ? 7 * metrics.height() : 0);
  const int right = isLinePlot() ? 14 : metrics.horizontalAdvance("−0.000888") + 21;
  viewport_.area = QRectF(left, 2, std::max(20, width() - left - right), std::max(20, height() - metrics.height() - 6));
  readSoon();
}

void HeatmapView::readSoon() {
  isStale_ = true;
  // During a drag, a picture that is under way gets a moment to arrive before it is given up.
  if (isVisible() && matrix_ && !delay_.isActive()) delay_.start(reading_.isRunning() ? 40 : 0);
  update();
  emit readoutChanged(readout());
}

void HeatmapView::read() {
  // Anything smaller is read before the status bar could show it.
  constexpr int64_t kElementsWorthShowing = 1 << 25;
  if (!matrix_) return;
  isStale_ = false;
  // A picture's pixel is two of the screen's each way, so that a lone one can be seen.
  const QSize pixels = (viewport_.area.size() / (isLinePlot() ? 1 : 2)).toSize();
  const MatrixFrame::Request request{matrix_, viewport_.visibleBox(), pixels, reduction_, isLinePlot()};
  reading_.start(
      request.region.count() > kElementsWorthShowing ? tr("Drawing the heatmap") : QString(),
      [request](Progress& progress) { return std::make_shared<const MatrixFrame>(request, progress); },
      [this](std::shared_ptr<const MatrixFrame> frame) {
        frame_ = std::move(frame);
        if (frame_->region.count() == matrix_->count()) overview_ = frame_;
        message_.clear();
        recolour();
        emit colourRangeChanged();
        emit readoutChanged(readout());
      },
      [this](const JobFailure& failure) {
        message_ = failure.stopped ? tr("Stopped. Click to draw the picture.") : failure.message;
        update();
      });
}

void HeatmapView::recolour() {
  const ColourScale scale(colourRange());
  if (frame_) image_ = colouredImage(frame_->picture, scale);
  if (overview_) overviewImage_ = overview_ == frame_ ? image_ : colouredImage(overview_->picture, scale);
  update();
}

void HeatmapView::resizeEvent(QResizeEvent* /*event*/) {
  layOut();
}

void HeatmapView::showEvent(QShowEvent* /*event*/) {
  if (isStale_) readSoon();
}

void HeatmapView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (!hasElements()) {
    painter.setPen(colours().muted);
    return painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, message_);
  }
  painter.setFont(smallFont(font()));
  MatrixPainter parts(painter, viewport_);
  parts.drawColumnAxis();
  if (!isLinePlot()) {
    painter.fillRect(viewport_.area, colours().hover);
    parts.drawRowAxis(plane_.rowAxis == 0 ? rowLabels_ : RowLabels());
  }
  if (!frame_) return;
  if (isLinePlot()) {
    parts.drawLine(*frame_, chosenRange_ ? frame_->fitted : colourRange(), colours().of(lineTone_));
  } else {
    if (overview_ && overview_ != frame_) parts.drawImage(*overview_, overviewImage_);
    parts.drawImage(*frame_, image_);
    parts.drawDetails(*frame_, ColourScale(colourRange()));
    parts.drawLegend(*frame_, colourRange());
  }
  if (picked_) parts.drawPick({plane_.rowOf(*picked_), plane_.columnOf(*picked_)}, isLinePlot());
}

QString HeatmapView::describeElement(const Shape& index, const QString& value) const {
  const QString label = rowLabels_ && !index.empty() ? rowLabels_(index[0]) : QString();
  return QString("%1 = %2%3").arg(displayText(formatIndex(index)), value, label.isEmpty() ? "" : " · " + label);
}

QString HeatmapView::describePixel(const Shape& element) const {
  const int64_t pixel = frame_->pixelOver(element);
  const double value = frame_->picture.pixels[pixel];
  const Shape index = plane_.indexOf(element[0], element[1]);
  const bool isShare = frame_->reduction == Reduction::NonZeroShare && !isLinePlot() && std::isfinite(value);
  if (frame_->showsSingleElements() && !frame_->exact.empty()) {
    return describeElement(index, elementText(frame_->exact[pixel], frame_->dtype));
  }
  if (frame_->showsSingleElements() && !isShare) return describeElement(index, valueText(value, 6));
  const Box box = frame_->picture.boxOf(pixel);
  const Shape first = plane_.indexOf(box.start[0], box.start[1]);
  const Shape last = plane_.indexOf(box.start[0] + box.extent[0] - 1, box.start[1] + box.extent[1] - 1);
  const QString span = tr("%1 to %2").arg(displayText(formatIndex(first)), displayText(formatIndex(last)));
  const QString figure = !std::isfinite(value) ? tr("holds %1").arg(valueText(value))
                         : isLinePlot() ? tr("%1 to %2").arg(valueText(frame_->minima.pixels[pixel]), valueText(value))
                         : isShare      ? tr("%1 not zero").arg(displayText(formatShare(value)))
                         : frame_->reduction == Reduction::Mean ? tr("mean %1").arg(valueText(value, 4))
                                                                : tr("largest %1").arg(valueText(value, 4));
  return tr("%1: %2 · double-click to go to the largest").arg(span, figure);
}

QString HeatmapView::readout() const {
  if (!hasElements() || !frame_) return {};
  if (pointer_ && frame_->holds(viewport_.elementAt(*pointer_))) return describePixel(viewport_.elementAt(*pointer_));
  QStringList parts;
  if (picked_ && pickedValue_) parts << describeElement(*picked_, elementText(*pickedValue_, tensor_->dtype()));
  if (!frame_->showsSingleElements()) {
    const Shape covered = frame_->picture.boxOf(0).extent;
    parts << tr("%1 elements a pixel").arg(displayText(formatShape(isLinePlot() ? Shape{covered[1]} : covered)));
  }
  parts << (frame_->exact.empty() ? tr("scroll to zoom in") : tr("scroll to zoom, drag to pan"));
  return parts.join(" · ");
}

}  // namespace weighbridge::ui
