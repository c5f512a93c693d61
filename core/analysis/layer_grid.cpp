#include "core/analysis/layer_grid.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

constexpr size_t kMostGridRows = 200;
constexpr size_t kMostGridColumns = 1000;

bool isInsideEncoder(std::string_view stack) {
  return stack.find("encoder") != std::string_view::npos || stack.find("down_") != std::string_view::npos;
}

/// Experts share a row.
std::string rowPartOf(std::string_view part) {
  const size_t experts = part.find("experts.");
  if (experts == std::string_view::npos) return std::string(part);
  return std::string(part.substr(0, experts)) + withoutNumbers(part.substr(experts));
}

/// Where the module comes in the flow of values through its block.
int64_t flowRank(std::string_view part) {
  static constexpr auto kFlow =
      std::to_array<std::string_view>({"in_proj", "c_attn", "qkv", "q_", "query", ".q.", "_q.", "k_", "key", ".k.",
                                       "_k.", "v_", "value", ".v.", "_v.", "gate", "up", "c_fc", "intermediate"});
  return std::ranges::find_if(kFlow, [&](auto clue) { return part.find(clue) != std::string_view::npos; }) -
         kFlow.begin();
}

void sortAndLabel(std::vector<LayerGrid::Row>& rows) {
  std::ranges::sort(rows, naturalLess, &LayerGrid::Row::part);
  std::ranges::stable_sort(rows, {}, [](const LayerGrid::Row& row) {
    const std::string_view module = std::string_view(row.part).substr(0, row.part.rfind('.'));
    const std::string_view block = module.substr(0, module.rfind('.') + 1);
    return std::tuple(row.part.ends_with(".bias"), roleOf(row.part), block, flowRank(row.part));
  });
  for (LayerGrid::Row& row : rows) {
    const std::string_view whole = withoutWeight(row.part);
    const auto isTelling = [&](std::string_view label) {
      const auto endsAlike = [&](const LayerGrid::Row& other) { return endsInParts(withoutWeight(other.part), label); };
      const bool startsWithWord = label.size() > 1 && (label[0] < '0' || label[0] > '9');
      return startsWithWord && label != "bias" && std::ranges::count_if(rows, endsAlike) == 1;
    };
    size_t dot = whole.rfind('.');
    while (dot != std::string_view::npos && !isTelling(whole.substr(dot + 1))) {
      dot = dot == 0 ? std::string_view::npos : whole.rfind('.', dot - 1);
    }
    row.label = whole.substr(dot + 1);
  }
}

}  // namespace

bool LayerGrid::hasSharedCells() const {
  return std::ranges::any_of(cells, [](const std::vector<int>& names) { return names.size() > 1; });
}

LayerGrid layerGrid(const std::vector<std::string_view>& names) {
  using Place = std::pair<std::string_view, int64_t>;
  struct Member {
    int name;
    Place place;
  };
  std::map<Place, size_t> columnOf;
  std::unordered_map<std::string, std::vector<Member>> membersOf;
  // An optimizer numbers its state by parameter, and those numbers would crowd out the layers.
  const bool hasWeights = !std::ranges::all_of(names, isOptimizerState);
  for (int i = 0; i < std::ssize(names); ++i) {
    const auto split = splitAtLayer(names[i]);
    if (!split || (hasWeights && isOptimizerState(split->stack))) continue;
    columnOf.try_emplace({split->stack, split->layer}, kMostGridColumns);
    membersOf[rowPartOf(split->part)].push_back({i, {split->stack, split->layer}});
  }

  LayerGrid grid;
  std::vector<Place> places;
  places.reserve(columnOf.size());
  for (const auto& [place, column] : columnOf) places.push_back(place);
  std::ranges::stable_sort(places, [](const Place& a, const Place& b) {
    if (a.first == b.first) return false;
    return isInsideEncoder(a.first) != isInsideEncoder(b.first) ? isInsideEncoder(a.first)
                                                                : naturalLess(a.first, b.first);
  });
  places.resize(std::min(places.size(), kMostGridColumns));
  for (const Place& place : places) {
    columnOf[place] = grid.columns.size();
    grid.columns.push_back({std::string(place.first), place.second});
  }

  std::vector<std::pair<int64_t, std::string_view>> commonestFirst;
  for (const auto& [part, members] : membersOf) {
    commonestFirst.emplace_back(-std::ssize(members), part);
    grid.omitted += std::ssize(members);
  }
  std::ranges::sort(commonestFirst);
  commonestFirst.resize(std::min(commonestFirst.size(), kMostGridRows));
  for (const auto& [count, part] : commonestFirst) grid.rows.push_back({std::string(part)});
  sortAndLabel(grid.rows);

  grid.cells.resize(grid.rows.size() * grid.columns.size());
  for (size_t row = 0; row < grid.rows.size(); ++row) {
    for (const Member& member : membersOf[grid.rows[row].part]) {
      const size_t column = columnOf[member.place];
      if (column == kMostGridColumns) continue;
      grid.cells[row * grid.columns.size() + column].push_back(member.name);
      --grid.omitted;
    }
  }
  return grid;
}

}  // namespace weighbridge
