#include "core/analysis/module_index.h"

#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

std::string_view moduleOfName(std::string_view name) {
  for (const std::string_view end : {".weight", ".qweight", ".weight_packed", ".base_layer"}) {
    if (name.ends_with(end)) name.remove_suffix(end.size());
  }
  return name;
}

}  // namespace

ModuleIndex::ModuleIndex(const Checkpoint& checkpoint, const std::vector<std::string_view>& modules) {
  for (const std::string_view module : modules) byLastPart_.try_emplace(lastPartOf(module));
  for (const Entry& entry : checkpoint.entries()) {
    const auto bucket = byLastPart_.find(lastPartOf(moduleOfName(entry.name)));
    if (bucket != byLastPart_.end()) bucket->second.push_back(&entry);
  }
}

const Entry* ModuleIndex::find(std::string_view module, std::string_view prefix) const {
  const Entry* best = nullptr;
  for (const Entry* entry : byLastPart_.at(lastPartOf(module))) {
    if (!endsInParts(moduleOfName(entry->name), module) || !entry->name.starts_with(prefix)) continue;
    const int64_t lead = best ? entry->tensor->count() - best->tensor->count() : 1;
    if (lead > 0 || (lead == 0 && naturalLess(entry->name, best->name))) best = entry;
  }
  return best;
}

}  // namespace weighbridge
