#include "ui/inspect/summary.h"

#include "core/tensor/names.h"

namespace weighbridge::ui {
namespace {

MapCell mapCellOf(const Tensor& tensor, MapMeasure measure) {
  if (!tensor.problem().empty()) return {MapCell::State::Unreadable};
  if (measure == MapMeasure::Size) return MapCell::of(static_cast<double>(tensor.bytes()));
  const auto moments = tensor.memo().find<Moments>();
  if (!moments) return {whyNoValues(tensor).empty() ? MapCell::State::Pending : MapCell::State::Absent};
  if (moments->count == 0) return {};
  if (moments->finite() < moments->count) return MapCell::of(moments->nans > 0 ? std::nan("") : HUGE_VAL);
  if (measure == MapMeasure::Sparsity) return MapCell::of(moments->sparsity());
  return MapCell::of(measure == MapMeasure::LargestMagnitude ? moments->largestMagnitude()
                                                             : moments->standardDeviation());
}

}  // namespace

Summary::Summary(Checkpoint whole, const SummaryScope& scope, Progress& progress) : checkpoint(whole) {
  // Inside one layer, the map is of what repeats there, such as experts.
  const auto layer = scope.isFolded ? std::nullopt : splitAtLayer(scope.path);
  const size_t skipped = layer ? scope.path.size() - layer->part.size() : 0;
  std::vector<std::string_view> names;
  for (const Entry& entry : checkpoint.entries()) {
    progress.throwIfStopped();
    if (!scope.holds(entry.name)) continue;
    entries.push_back(&entry);
    names.push_back(std::string_view(entry.name).substr(skipped));
    totals += Totals::of(*entry.tensor, entry.isAlias);
    if (entry.isAlias) continue;
    bytesByType[entry.tensor->dtype()] += entry.tensor->bytes();
    const Role role = roleOf(entry.name);
    bytesByRole[static_cast<int>(role)] += entry.tensor->bytes();
    if (role == Role::Optimizer) {
      inOptimizer += entry.tensor->count();
    } else if (isBuffer(entry.name, entry.tensor->rank())) {
      inBuffers += entry.tensor->count();
    }
  }
  grid = layerGrid(names);
}

SummaryValues::SummaryValues(const Summary& summary, MapMeasure measure)
    : cells(mapCells(summary.grid, [&](int name) { return mapCellOf(*summary.entries[name]->tensor, measure); })) {
  for (const Entry* entry : summary.entries) {
    if (entry->isAlias) continue;
    const auto known = entry->tensor->memo().find<Moments>();
    if (known) moments.merge(*known);
    isComplete &= known || !whyNoValues(*entry->tensor).empty();
  }
}

}  // namespace weighbridge::ui
