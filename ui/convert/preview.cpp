#include "ui/convert/preview.h"

#include "core/base/text.h"
#include "ui/document/name_filter.h"

namespace weighbridge::ui {
namespace {

std::vector<const Entry*> entriesBySource(const Checkpoint& checkpoint, size_t sourceCount) {
  std::vector<const Entry*> entries(sourceCount);
  for (const Entry& entry : checkpoint.entries()) {
    for (const int source : entry.sources) entries[source] = &entry;
  }
  return entries;
}

/// Of these entries, in natural order, the one whose name starts most like this one. Null unless it is of the same
/// layer, or for a name without a number, of the same module.
const Entry* nearestByName(const Checkpoint& checkpoint, const std::vector<int>& order, std::string_view name) {
  const auto nameAt = [&](int index) -> std::string_view { return checkpoint.entries()[index].name; };
  const int64_t place = std::ranges::lower_bound(order, name, naturalLess, nameAt) - order.begin();
  const auto shared = [&](int64_t at) -> size_t {
    return at < 0 || at >= std::ssize(order) ? 0 : std::ranges::mismatch(name, nameAt(order[at])).in1 - name.begin();
  };
  const int64_t nearest = shared(place) > shared(place - 1) ? place : place - 1;
  const size_t stem = std::min(name.find('.', name.find_first_of("0123456789")), name.rfind('.'));
  return shared(nearest) > stem ? &checkpoint.entries()[order[nearest]] : nullptr;
}

}  // namespace

Preview::Preview(Evaluation shown, PreviewOptions chosen, Progress& progress)
    : evaluation(std::move(shown)), options(std::move(chosen)) {
  if (options.reference) fit.emplace(evaluation.result(), *options.reference);
  for (int i = 0; fit && i < std::ssize(fit->statuses); ++i) {
    unreadable += fit->statuses[i] == FitStatus::Fits && !fit->checkpoint.entries()[i].tensor->problem().empty();
  }
  if (options.step >= 0 && options.step < std::ssize(evaluation.steps)) {
    enteringStep_ = entriesBySource(evaluation.inputOf(options.step), evaluation.source.entries().size());
    leavingStep_ = entriesBySource(evaluation.steps[options.step].result, evaluation.source.entries().size());
  }
  progress.throwIfStopped();
  listRows();
  filterRows(progress);
  sortRows();
}

void Preview::listRows() {
  const Checkpoint& result = evaluation.result();
  rows.reserve(evaluation.source.entries().size());
  std::vector<int> heirs(evaluation.source.entries().size());
  for (const Entry& entry : result.entries()) {
    for (const int source : entry.sources) ++heirs[source];
  }
  for (const int index : result.naturalOrder()) {
    const std::vector<int>& sources = result.entries()[index].sources;
    if (sources.empty()) rows.push_back({.after = index});
    if (sources.size() > 1 && heirs[sources.front()] > 1) {
      rows.push_back({.before = sources.front(), .after = index, .isMixed = true});
    } else {
      for (const int before : sources) rows.push_back({before, index});
    }
  }
  for (const DroppedEntry& dropped : result.parts().dropped) {
    for (const int before : dropped.sources) rows.push_back({.before = before, .droppedBy = dropped.step});
  }
  for (const int wanted : fit ? fit->missing : std::vector<int>()) rows.push_back({.missing = wanted});

  std::vector<int> failedStep(evaluation.source.entries().size(), -1);
  for (int step = static_cast<int>(evaluation.steps.size()); step-- > 0;) {
    for (const int culprit : evaluation.steps[step].culprits) failedStep[culprit] = step;
  }
  for (PreviewRow& row : rows) row.failsStep = row.before < 0 ? -1 : failedStep[row.before];
}

void Preview::filterRows(Progress& progress) {
  const NameFilter names(options.filter);
  const auto accepts = [&](const Entry* entry) { return entry && names.accepts(entry->name); };
  std::erase_if(rows, [&](const PreviewRow& row) {
    progress.throwIfStopped();
    const Entry* wanted = row.missing < 0 ? nullptr : &fit->reference.entries()[row.missing];
    return (options.changesOnly && !isChanged(row)) || (options.problemsOnly && !isProblem(row)) ||
           !(accepts(beforeOf(row)) || accepts(afterOf(row)) || accepts(wanted));
  });
}

/// By the old names, so that rows stay where they are while a rename is typed.
void Preview::sortRows() {
  const std::vector<int>& order = evaluation.source.naturalOrder();
  const int count = static_cast<int>(order.size());
  std::vector<int> position(count);
  for (int i = 0; i < count; ++i) position[order[i]] = i;
  std::vector<int> unexpected = evaluation.result().naturalOrder();
  std::erase_if(unexpected, [&](int entry) { return !fit || fit->statuses[entry] != FitStatus::Unexpected; });
  const auto placeOf = [&](const PreviewRow& row) {
    if (row.missing < 0) return row.before < 0 ? -1 : position[row.before];
    const Entry* nearest = nearestByName(evaluation.result(), unexpected, fit->reference.entries()[row.missing].name);
    return nearest && !nearest->sources.empty() ? position[nearest->sources.front()] : count;
  };
  std::vector<std::pair<std::tuple<bool, bool, int>, PreviewRow>> keyed;
  keyed.reserve(rows.size());
  for (const PreviewRow& row : rows) keyed.push_back({{row.failsStep < 0, row.droppedBy >= 0, placeOf(row)}, row});
  const auto keyOf = [](const auto& pair) { return pair.first; };
  if (std::ranges::is_sorted(keyed, {}, keyOf)) return;
  std::ranges::stable_sort(keyed, {}, keyOf);
  std::ranges::transform(keyed, rows.begin(), [](const auto& pair) { return pair.second; });
}

const Entry* Preview::beforeOf(const PreviewRow& row) const {
  return row.before < 0 ? nullptr : &evaluation.source.entries()[row.before];
}

const Entry* Preview::afterOf(const PreviewRow& row) const {
  return row.after < 0 ? nullptr : &evaluation.result().entries()[row.after];
}

std::pair<std::string_view, std::string_view> Preview::highlightedChange(const PreviewRow& row) const {
  const auto nameOf = [](const Entry* entry) { return entry ? std::string_view(entry->name) : std::string_view(); };
  if (leavingStep_.empty()) return {nameOf(beforeOf(row)), nameOf(afterOf(row))};
  if (row.before < 0) return {};
  return {nameOf(enteringStep_[row.before]), nameOf(leavingStep_[row.before])};
}

std::optional<RoundingLoss> Preview::lossOf(const PreviewRow& row) const {
  return options.casts && row.after >= 0 ? options.casts->ofTensor(afterOf(row)->tensor) : std::nullopt;
}

bool Preview::isChanged(const PreviewRow& row) const {
  const Entry* before = beforeOf(row);
  const Entry* after = afterOf(row);
  return !before || !after || row.failsStep >= 0 || before->name != after->name || before->tensor != after->tensor ||
         before->isAlias != after->isAlias;
}

bool Preview::isProblem(const PreviewRow& row) const {
  if (row.after < 0 || row.failsStep >= 0) return row.missing >= 0 || row.failsStep >= 0;
  return (fit && fit->statuses[row.after] != FitStatus::Fits) || lossOf(row).value_or(RoundingLoss()).overflows > 0 ||
         !afterOf(row)->tensor->problem().empty();
}

}  // namespace weighbridge::ui
