#include "ui/compare/compared.h"

#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

Compared::Compared(Comparison result)
    : comparison(std::move(result)),
      story(comparison.pending == 0 ? storyOf(comparison) : Story()),
      settings(settingChanges(comparison.a, comparison.b)),
      pairOfEntry(comparison.a.entries().size(), -1) {
  std::vector<std::string_view> names;
  names.reserve(pairOfEntry.size());
  std::ranges::transform(comparison.a.entries(), std::back_inserter(names), &Entry::name);
  grid = layerGrid(names);
  for (int i = 0; i < std::ssize(comparison.pairs); ++i) {
    ++counts[static_cast<size_t>(comparison.pairs[i].status)];
    if (const int entry = comparison.pairs[i].entries.a; entry >= 0) pairOfEntry[entry] = i;
  }
}

std::vector<MapCell> Compared::cellsBy(ChangeMeasure measure) const {
  return mapCells(grid, [&](int entry) -> MapCell {
    if (pairOfEntry[entry] < 0) return {MapCell::State::Pending};
    const ComparedPair& pair = comparison.pairs[pairOfEntry[entry]];
    if (isUnchanged(pair.status)) return {MapCell::State::Unchanged};
    if (pair.status == Status::Unreadable) return {MapCell::State::Unreadable};
    // What a format's conversion did is no measure of change.
    if (!pair.difference || !pair.remark.empty()) return {};
    const Difference& difference = *pair.difference;
    if (difference.isFiniteOnOneSide()) return MapCell::of(NAN);
    if (measure == ChangeMeasure::RelativeChange) return MapCell::of(difference.relativeL2());
    if (measure == ChangeMeasure::CosineDistance)
      return MapCell::of(std::isnan(difference.cosine()) ? 1 : 1 - difference.cosine());
    return MapCell::of(static_cast<double>(difference.changed) / static_cast<double>(difference.count));
  });
}

QString captionOf(Status status) {
  const std::array titles{Compared::tr("Changed"), Compared::tr("Unreadable"), Compared::tr("Reshaped"),
                          Compared::tr("Only A"),  Compared::tr("Only B"),     Compared::tr("Retyped"),
                          Compared::tr("Renamed"), Compared::tr("Same")};
  return titles[static_cast<size_t>(status)];
}

QString captionOf(ChangeMeasure measure) {
  const std::array titles{Compared::tr("Relative change"), Compared::tr("1 − cosine"),
                          Compared::tr("Share of elements")};
  return titles[static_cast<size_t>(measure)];
}

QString formatMeasure(ChangeMeasure measure, double value) {
  if (measure == ChangeMeasure::CosineDistance || !std::isfinite(value)) return valueText(value, 2);
  return displayText(measure == ChangeMeasure::RelativeChange ? formatChange(value) : formatShare(value));
}

}  // namespace weighbridge::ui
