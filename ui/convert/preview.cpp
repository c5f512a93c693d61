#include "ui/convert/preview.h"

#include "ui/document/name_filter.h"

namespace weighbridge::ui {

Preview::Preview(Evaluation shown, const PreviewFilter& filter) : evaluation(std::move(shown)) {
  const Checkpoint& source = evaluation.source;
  const Checkpoint& result = evaluation.result();
  for (const int index : result.naturalOrder()) {
    const std::vector<int>& sources = result.entries()[index].sources;
    if (sources.empty()) rows.push_back({.after = index});
    for (const int before : sources) rows.push_back({before, index});
  }
  for (const DroppedEntry& dropped : result.parts().dropped) {
    for (const int before : dropped.sources) rows.push_back({.before = before, .droppedBy = dropped.step});
  }

  std::vector<int> failedStep(source.entries().size(), -1);
  for (int step = static_cast<int>(evaluation.steps.size()); step-- > 0;) {
    for (const int culprit : evaluation.steps[step].culprits) failedStep[culprit] = step;
  }
  for (PreviewRow& row : rows) row.failsStep = row.before < 0 ? -1 : failedStep[row.before];

  const NameFilter names(filter.text);
  std::erase_if(rows, [&](const PreviewRow& row) {
    const auto accepts = [&](const Entry* entry) { return entry && names.accepts(entry->name); };
    return (filter.changesOnly && !isChanged(row)) || (!accepts(beforeOf(row)) && !accepts(afterOf(row)));
  });

  // By the old names, so that rows stay where they are while a rename is typed.
  std::vector<int> position(source.entries().size());
  for (int i = 0; i < std::ssize(position); ++i) position[source.naturalOrder()[i]] = i;
  std::ranges::stable_sort(rows, {}, [&](const PreviewRow& row) {
    return std::pair(row.failsStep < 0, row.before < 0 ? -1 : position[row.before]);
  });
}

const Entry* Preview::beforeOf(const PreviewRow& row) const {
  return row.before < 0 ? nullptr : &evaluation.source.entries()[row.before];
}

const Entry* Preview::afterOf(const PreviewRow& row) const {
  return row.after < 0 ? nullptr : &evaluation.result().entries()[row.after];
}

bool Preview::isChanged(const PreviewRow& row) const {
  const Entry* before = beforeOf(row);
  const Entry* after = afterOf(row);
  return !before || !after || row.failsStep >= 0 || before->name != after->name || before->tensor != after->tensor ||
         before->isAlias != after->isAlias;
}

}  // namespace weighbridge::ui
