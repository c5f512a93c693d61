#include "ui/compare/pair_figures.h"

#include "core/analysis/statistics.h"
#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

/// One column of the table, in the order of its captions.
QList<Cell> figuresOf(const TensorPtr& tensor, Progress& progress) {
  if (!tensor) return {};
  QList<Cell> cells{Cell::number(displayText(formatShape(tensor->shape()))),
                    Cell::number(displayText(nameOf(tensor->dtype())))};
  if (!whyNoValues(*tensor).empty()) return cells;
  progress.expect(tensor->bytes());
  const Moments moments = statistics(*tensor, progress);
  for (const long double value : std::initializer_list<long double>{moments.min, moments.max, moments.mean,
                                                                    moments.standardDeviation(), moments.l2()}) {
    cells << (moments.finite() > 0 ? Cell::number(valueText(static_cast<double>(value), 6), exactValueText(value))
                                   : Cell());
  }
  for (const int64_t count : {moments.zeros, moments.nans, moments.infinities})
    cells << Cell::number(displayText(formatExact(count)));
  return cells;
}

}  // namespace

PairFigures::PairFigures()
    : TableView(new CellListModel(
                    {{}, {tr("A"), Qt::AlignRight}, {tr("B"), Qt::AlignRight}, {tr("B − A"), Qt::AlignRight}}, nullptr),
                "pairFigures") {
  model()->setParent(this);
  setAccessibleName(tr("Statistics of both sides"));
  setColumnWidths({12, 0, 0, 0});
}

void PairFigures::setTensors(std::array<TensorPtr, 3> tensors) {
  tensors_ = std::move(tensors);
  measure();
}

void PairFigures::showEvent(QShowEvent* /*event*/) {
  measure();
}

void PairFigures::measure() {
  auto* table = static_cast<CellListModel*>(model());
  table->setRows({});
  setEmptyText(tr("Reading…"));
  if (!isVisible()) return job_.abandon();
  job_.start(
      tr("Measuring"),
      [tensors = tensors_](Progress& progress) {
        QList<QList<Cell>> rows;
        for (const QString& caption : {tr("Shape"), tr("Type"), tr("Min"), tr("Max"), tr("Mean"), tr("Std"), tr("L2"),
                                       tr("Zeros"), tr("NaN"), tr("Inf")}) {
          rows.append({Cell::text(caption, Tone::Muted)});
        }
        for (const TensorPtr& tensor : tensors) {
          const QList<Cell> column = figuresOf(tensor, progress);
          for (int row = 0; row < rows.size(); ++row) rows[row] << column.value(row);
        }
        return rows;
      },
      [table](QList<QList<Cell>> rows) { table->setRows(std::move(rows)); },
      [this](const JobFailure& failure) { setEmptyText(failure.message); });
}

}  // namespace weighbridge::ui
