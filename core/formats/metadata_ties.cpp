#include "core/formats/metadata_ties.h"

#include <unordered_map>
#include <unordered_set>

#include "core/base/position_index.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

/// Removes the metadata entries that read as ties, and returns each as its key and the index of its stored entry.
std::vector<std::pair<std::string, int>> extractTies(Draft& draft) {
  if (draft.metadata.empty()) return {};
  const auto nameAt = [&](int index) -> std::string_view { return draft.entries[index].name; };
  PositionIndex<std::string_view> stored(draft.entries.size());
  for (int i = 0; i < std::ssize(draft.entries); ++i) {
    if (!draft.entries[i].isAlias) stored.insert(i, nameAt);
  }
  std::vector<std::pair<std::string, int>> ties;
  std::erase_if(draft.metadata, [&](const MetadataEntry& entry) {
    if (entry.key == "format" || !entry.value->is_string() || stored.find(entry.key, nameAt) >= 0) return false;
    const int target = stored.find(entry.value->get_ref<const std::string&>(), nameAt);
    if (target >= 0) ties.emplace_back(entry.key, target);
    return target >= 0;
  });
  return ties;
}

}  // namespace

void restoreTiesFromMetadata(Draft& draft) {
  for (auto& [name, target] : extractTies(draft)) {
    draft.entries.push_back({std::move(name), draft.entries[target].tensor, true, draft.entries[target].file});
  }
}

void recordTiesInMetadata(Draft& draft, Findings& findings) {
  std::unordered_set<std::string> usedKeys{"format"};
  for (const MetadataEntry& entry : draft.metadata) usedKeys.insert(entry.key);
  std::unordered_map<const Tensor*, const Entry*> storedOf;
  for (Entry& entry : draft.entries) {
    if (entry.isAlias && usedKeys.contains(entry.name)) entry = {entry.name, copyOf(entry.tensor)};
    if (entry.isAlias) storedOf[entry.tensor.get()] = nullptr;
  }
  for (const auto& [key, target] : extractTies(draft)) {
    findings.push_back({Severity::Warning, "metadata_dropped",
                        tr("The metadata entry {} is left out: its value is the name of a tensor, so it would "
                           "be read back as a tie.",
                           inQuotes(key))});
  }
  for (const Entry& entry : draft.entries) {
    if (!entry.isAlias && storedOf.contains(entry.tensor.get())) storedOf[entry.tensor.get()] = &entry;
  }
  for (const Entry& entry : draft.entries) {
    if (entry.isAlias) draft.metadata.emplace_back(entry.name, storedOf[entry.tensor.get()]->name);
  }
}

}  // namespace weighbridge
