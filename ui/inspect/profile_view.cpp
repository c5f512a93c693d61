#include "ui/inspect/profile_view.h"

#include <span>

#include "core/base/text.h"
#include "core/io/stored_tensor.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

enum ProfileFigure { kZerosFigure, kNearZerosFigure, kDeadRowsFigure, kDeadColumnsFigure, kTwoOfFourFigure };

template <class Number>
TensorPtr vectorOf(DType dtype, const std::vector<Number>& values) {
  std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
  return storedTensor(dtype, {std::ssize(values)}, bytesInMemory(std::move(bytes)), 0);
}

QString shareText(int64_t part, int64_t whole) {
  return whole == 0 ? "–" : displayText(formatShare(static_cast<double>(part) / static_cast<double>(whole)));
}

}  // namespace

struct ProfileView::Measured {
  struct Lines {
    explicit Lines(const LineProfile& lines)
        : norms(vectorOf(DType::F64, lines.norms)), zeros(vectorOf(DType::I64, lines.zeros)), dead(lines.dead()) {}

    TensorPtr norms;
    TensorPtr zeros;
    std::vector<int64_t> dead;
  };

  explicit Measured(MatrixProfile profile)
      : lines{Lines(profile.rows), Lines(profile.columns)}, counts(std::move(profile)) {
    counts.rows = counts.columns = {};
  }

  std::array<Lines, 2> lines;
  MatrixProfile counts;
};

ProfileView::ProfileView()
    : figures_(new FigureStrip({tr("Zeros"), tr("Near zero"), tr("Dead rows"), tr("Dead columns"), tr("2:4 groups")})),
      plots_{new HeatmapView, new HeatmapView},
      captions_{new Label({}, TextStyle::Strong), new Label({}, TextStyle::Strong)},
      readout_(makeCaption()),
      quantity_(
          makeChoice(tr("Plot"), "profileQuantity", {tr("L2 norm"), tr("Zeros")}, [this](int) { showMeasured(); })),
      threshold_(new QLineEdit("1e-6")) {
  figures_->setObjectName("profileFigures");
  figures_->setProperty("card", false);
  figures_->body()->setContentsMargins({});
  readout_->setObjectName("profileReadout");
  readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  threshold_->setObjectName("nearZero");
  threshold_->setAccessibleName(tr("Near zero up to"));
  threshold_->setMaximumWidth(fontMetrics().horizontalAdvance("0.0000001") + 16);
  QHBoxLayout* plots = makeRow({}, kGap);
  for (const int side : {0, 1}) {
    plots_[side]->setObjectName(side == 0 ? "rowPlot" : "columnPlot");
    plots->addLayout(makeColumn({captions_[side], plots_[side]}, 2), 1);
    connect(plots_[side], &HeatmapView::readoutChanged, readout_, &QLabel::setText);
  }
  QHBoxLayout* footer =
      makeRow({readout_, new Label(tr("Near zero up to"), TextStyle::Body, Tone::Muted), threshold_, quantity_});
  footer->setStretch(0, 1);
  QVBoxLayout* column = makeColumn({figures_}, 8);
  column->addLayout(plots, 1);
  column->addLayout(footer);
  setLayout(column);
  connect(threshold_, &QLineEdit::textEdited, this, &ProfileView::measure);
}

void ProfileView::setTensor(TensorPtr tensor) {
  if (tensor == tensor_) return;
  tensor_ = std::move(tensor);
  measured_.reset();
  showMeasured();
  measure();
}

void ProfileView::setRowLabels(const RowLabels& labels) {
  plots_[0]->setRowLabels(labels);
}

void ProfileView::showEvent(QShowEvent* /*event*/) {
  if (!measured_ && !job_.isRunning()) measure();
}

void ProfileView::measure() {
  job_.abandon();
  if (!tensor_ || !isVisible()) return;
  bool isNumber = false;
  const double threshold = threshold_->text().replace(',', '.').toDouble(&isNumber);
  isNumber = isNumber && threshold >= 0;
  job_.start(
      tr("Measuring rows and columns"),
      [tensor = tensor_, limit = isNumber ? threshold : 0](Progress& progress) {
        progress.expect(tensor->bytes());
        return std::make_shared<const Measured>(matrixProfile(*flattenedToMatrix(tensor), limit, progress));
      },
      [this, isNumber](std::shared_ptr<const Measured> measured) {
        measured_ = std::move(measured);
        showMeasured();
        if (!isNumber) figures_->set(kNearZerosFigure, "–", tr("Type a threshold such as 1e-6."), Tone::Muted);
      },
      [this](const JobFailure& failure) {
        figures_->setAll("–");
        readout_->setText(failure.message);
      });
}

void ProfileView::showMeasured() {
  const bool showsNorms = quantity_->currentIndex() == 0;
  figures_->setAll("…");
  for (const int side : {0, 1}) {
    const Measured::Lines* lines = measured_ ? &measured_->lines[side] : nullptr;
    plots_[side]->setTensor(!lines ? nullptr : showsNorms ? lines->norms : lines->zeros);
    const int64_t count = lines ? lines->norms->count() : 0;
    const QString subject = lines ? displayText(side == 0 ? counted(count, "row") : counted(count, "column")) : "…";
    captions_[side]->setText((showsNorms ? tr("Norms of %1") : tr("Zeros in %1")).arg(subject));
    plots_[side]->setAccessibleName(captions_[side]->text());
    if (!lines) continue;
    const auto first = std::span(lines->dead).first(std::min<size_t>(lines->dead.size(), 20));
    figures_->set(kDeadRowsFigure + side, displayText(formatExact(std::ssize(lines->dead))),
                  first.empty() ? tr("None holds only zeros")
                                : tr("Only zeros in %1%2")
                                      .arg(displayText(fmt::to_string(fmt::join(first, ", "))),
                                           first.size() < lines->dead.size() ? ", …" : ""),
                  first.empty() ? Tone::Normal : Tone::Warning);
  }
  if (!measured_) return;
  const MatrixProfile& counts = measured_->counts;
  figures_->set(kZerosFigure, shareText(counts.zeros, tensor_->count()), displayText(formatExact(counts.zeros)));
  figures_->set(kNearZerosFigure, shareText(counts.nearZeros, tensor_->count()),
                tr("%1, zeros included").arg(displayText(formatExact(counts.nearZeros))));
  figures_->set(kTwoOfFourFigure, shareText(counts.sparseGroups, counts.groups),
                tr("Groups of four along a row that hold at least two zeros. At 100% the matrix is 2:4 sparse."),
                counts.groups > 0 && counts.sparseGroups == counts.groups ? Tone::Good : Tone::Normal);
}

}  // namespace weighbridge::ui
