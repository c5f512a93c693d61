#include "ui/compare/pair_model.h"

#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

PairModel::PairModel(QObject* parent)
    : CellTableModel(
          {{tr("Name")}, {tr("Change"), Qt::AlignRight}, {tr("Cosine"), Qt::AlignRight}, {tr("What happened")}},
          parent) {}

void PairModel::setRows(ComparisonPtr comparison, std::vector<int> rows) {
  beginResetModel();
  comparison_ = std::move(comparison);
  rows_ = std::move(rows);
  largestChange_ = 0;
  for (int row = 0; row < std::ssize(rows_); ++row) {
    const double change = pairAt(row).difference.value_or(Difference()).relativeL2();
    if (std::isfinite(change)) largestChange_ = std::max(largestChange_, change);
  }
  endResetModel();
}

int PairModel::rowOf(std::string_view name) const {
  for (int row = 0; row < rows(); ++row) {
    for (const Entry* entry : {comparison_->entryA(pairAt(row)), comparison_->entryB(pairAt(row))}) {
      if (entry && entry->name == name) return row;
    }
  }
  return -1;
}

Cell PairModel::cell(int row, int column) const {
  const ComparedPair& pair = pairAt(row);
  if (column == 0) return Cell::text(displayText(comparison_->nameOf(pair)));
  if (column == 3) {
    const bool isFault = pair.status == Status::Unreadable || (pair.difference && pair.difference->turnedNonFinite > 0);
    const Tone tone = isFault                          ? Tone::Error
                      : pair.status == Status::Changed ? Tone::Normal
                      : pair.status <= Status::OnlyB   ? Tone::Warning
                                                       : Tone::Muted;
    return Cell::text(displayText(describePair(*comparison_, pair)), tone);
  }
  if (!pair.difference || pair.difference->maxAbs == 0) return {};
  const double value = column == 1 ? pair.difference->relativeL2() : pair.difference->cosine();
  if (!std::isfinite(value)) return {};
  return column == 1 ? Cell::number(displayText(formatChange(value)),
                                    tr("‖B − A‖ / ‖A‖ = %1").arg(exactValueText(value)), value / largestChange_)
                     : Cell::number(QString::number(value, 'f', 4), exactValueText(value));
}

}  // namespace weighbridge::ui
