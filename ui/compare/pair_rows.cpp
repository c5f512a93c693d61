#include "ui/compare/pair_rows.h"

#include <ranges>

#include "core/base/text.h"
#include "core/tensor/names.h"
#include "ui/document/name_filter.h"
#include "ui/tree/cell_tree_model.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

Tone toneOfPair(const ComparedPair& pair) {
  if (pair.status == Status::Unreadable || (pair.difference && pair.difference->isFiniteOnOneSide()))
    return Tone::Error;
  if (pair.explanation || !pair.remark.empty()) return Tone::Accent;
  if (pair.status == Status::Changed) return Tone::Normal;
  return isUnchanged(pair.status) ? Tone::Muted : Tone::Warning;
}

/// Positions in the comparison, in the natural order of A's names, and then of those that only B has. Names in that
/// order are several times quicker to sort and to look up than in their ranking.
std::vector<int> pairsByName(const Comparison& comparison) {
  const auto placesIn = [](const Checkpoint& side) {
    std::vector<int> places(side.entries().size());
    for (int place = 0; const int entry : side.naturalOrder()) places[entry] = place++;
    return places;
  };
  const std::vector<int> inA = placesIn(comparison.a);
  const std::vector<int> inB = placesIn(comparison.b);
  std::vector<std::pair<int64_t, int>> keyed;
  keyed.reserve(comparison.pairs.size());
  for (int i = 0; const ComparedPair& pair : comparison.pairs) {
    keyed.emplace_back(pair.a ? inA[pair.entries.a] : std::ssize(inA) + inB[pair.entries.b], i++);
  }
  std::ranges::sort(keyed);
  const auto positions = std::views::values(keyed);
  return {positions.begin(), positions.end()};
}

}  // namespace

PairRows::PairRows(ComparedPtr compared, const PairFilter& filter, Progress& progress)
    : compared_(std::move(compared)),
      rowOfA_(compared_->comparison.a.entries().size(), -1),
      rowOfB_(compared_->comparison.b.entries().size(), -1) {
  const Comparison& comparison = compared_->comparison;
  const NameFilter names(filter.text);
  for (int i = 0; i < std::ssize(comparison.pairs); ++i) {
    progress.throwIfStopped();
    const ComparedPair& pair = comparison.pairs[i];
    const auto accepts = [&](const Entry* entry) { return entry && names.accepts(entry->name); };
    if (!filter.statuses[static_cast<size_t>(pair.status)]) continue;
    if (!accepts(comparison.entryA(pair)) && !accepts(comparison.entryB(pair))) continue;
    if (pair.entries.a >= 0 && rowOfA_[pair.entries.a] < 0) rowOfA_[pair.entries.a] = count();
    if (pair.entries.b >= 0 && rowOfB_[pair.entries.b] < 0) rowOfB_[pair.entries.b] = count();
    rows_.push_back(i);
    const double change = pair.difference ? pair.difference->relativeL2() : 0;
    if (std::isfinite(change)) largestChange_ = std::max(largestChange_, change);
  }
  if (filter.layout != PairLayout::Ranked) buildTree(filter.layout == PairLayout::Folded, progress);
}

void PairRows::buildTree(bool folds, Progress& progress) {
  const Comparison& comparison = compared_->comparison;
  Draft draft;
  draft.origin.title = tr("All tensors").toStdString();
  draft.entries.reserve(rows_.size());
  std::vector<int> rowOfPair(comparison.pairs.size(), -1);
  for (int row = 0; row < count(); ++row) rowOfPair[rows_[row]] = row;
  const std::vector<int> byName = pairsByName(comparison);
  for (const int position : byName) {
    progress.throwIfStopped();
    const int row = rowOfPair[position];
    if (row < 0) continue;
    rowOfTreeEntry_.push_back(row);
    const ComparedPair& pair = pairAt(row);
    // Rules of the user's own, or a GGUF's embedding that is its head too, can leave two pairs with one name.
    const bool ownsName =
        pair.a ? compared_->pairOfEntry[pair.entries.a] == position : !comparison.a.find(comparison.nameOf(pair));
    const std::string name = ownsName ? comparison.nameOf(pair) : comparison.entryB(pair)->name + " (B)";
    draft.entries.push_back({name, pair.a ? pair.a : pair.b});
  }
  tree_ = std::make_unique<TensorTree>(Checkpoint(std::move(draft)), TreeOptions{.foldsRepeats = folds}, Findings(),
                                       progress);
  nodeOfRow_.resize(rows_.size());
  for (int node = 0; node < std::ssize(tree_->nodes()); ++node) {
    const TreeNode& at = tree_->nodes()[node];
    at.entry >= 0 ? void(nodeOfRow_[rowOfNode(at)] = node) : void(rollups_[at.path]);
  }
  rollUp(byName, folds, progress);
}

void PairRows::rollUp(const std::vector<int>& pairs, bool folds, Progress& progress) {
  const Comparison& comparison = compared_->comparison;
  for (const int position : pairs) {
    progress.throwIfStopped();
    const ComparedPair& pair = comparison.pairs[position];
    const std::string name = folds ? withoutNumbers(comparison.nameOf(pair)) : comparison.nameOf(pair);
    for (size_t length = 0; length <= name.size(); ++length) {
      const bool endsGroup = length == 0 || name[length - 1] == '.' || (folds && length == name.size());
      const auto group = endsGroup ? rollups_.find(std::string_view(name).substr(0, length)) : rollups_.end();
      if (group == rollups_.end()) continue;
      ++group->second.pairs;
      group->second.differing += !isUnchanged(pair.status);
      if (pair.difference && pair.remark.empty() && !comparison.isEcho(pair))
        group->second.difference.merge(*pair.difference);
    }
  }
}

QList<ColumnTitle> PairRows::titles() {
  return {{tr("Name")}, {tr("Change"), Qt::AlignRight}, {tr("Cosine"), Qt::AlignRight}, {tr("What happened")}};
}

int PairRows::rowOf(std::string_view name) const {
  const Comparison& comparison = compared_->comparison;
  for (const auto& [side, rows] : {std::pair(&comparison.a, &rowOfA_), {&comparison.b, &rowOfB_}}) {
    const Entry* entry = side->find(name);
    if (const int row = entry ? (*rows)[side->indexOf(*entry)] : -1; row >= 0) return row;
  }
  return -1;
}

Cell PairRows::measureCell(const Difference& difference, int column) const {
  const double value = column == Change ? difference.relativeL2() : difference.cosine();
  if (difference.maxAbs == 0 || !std::isfinite(value)) return {};
  if (column == Cosine)
    return Cell::number(QString::number(value, 'f', 4).replace('-', QChar(0x2212)), exactValueText(value));
  return Cell::number(displayText(formatChange(value)), tr("‖B − A‖ / ‖A‖ = %1").arg(exactValueText(value)),
                      largestChange_ > 0 ? value / largestChange_ : 0);
}

Cell PairRows::cellOfRow(int row, int column) const {
  const Comparison& comparison = compared_->comparison;
  const ComparedPair& pair = pairAt(row);
  if (column == WhatHappened) return Cell::text(displayText(describePair(comparison, pair)), toneOfPair(pair));
  if (column != Name) return measureCell(pair.difference.value_or(Difference()), column);
  const QString name = displayText(comparison.nameOf(pair));
  const QString nameInB = pair.b ? displayText(comparison.entryB(pair)->name) : name;
  return Cell::text(name, Tone::Normal, name == nameInB ? name : tr("A: %1\nB: %2").arg(name, nameInB));
}

Cell PairRows::cellOfNode(int node, int column) const {
  const TreeNode& at = tree_->nodes()[node];
  if (column == Name) {
    const bool isRepeat = at.parent >= 0 && tree_->factsOf(tree_->nodes()[at.parent]).isKind;
    return Cell::text(isRepeat ? numbersIn(at.path) : displayText(tree_->labelOf(at)), Tone::Normal,
                      displayText(at.path));
  }
  if (at.entry >= 0) return cellOfRow(rowOfNode(at), column);
  const Rollup& group = rollups_.at(at.path);
  if (column != WhatHappened) return measureCell(group.difference, column);
  return Cell::text(
      tr("%1 of %2 differ").arg(displayText(formatExact(group.differing)), displayText(formatExact(group.pairs))),
      Tone::Muted);
}

}  // namespace weighbridge::ui
