#include "core/export/pipeline_plan.h"

#include <set>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/model_folder.h"
#include "core/formats/pipeline.h"
#include "core/formats/pytorch/storages.h"

namespace weighbridge {
namespace {

/// Steps see no config in a pipeline, so it is here that a component's config learns of a cast.
void declareUniformDType(Draft& draft) {
  std::set<DType> dtypes;
  for (const Entry& entry : draft.entries) {
    const DTypeInfo& type = info(entry.tensor->dtype());
    if (type.kind == DTypeKind::Float && type.blockElements == 1 && type.blockBytes > 1) dtypes.insert(type.dtype);
  }
  for (const char* key : {"dtype", "torch_dtype"}) {
    if (dtypes.size() == 1 && member(draft.config, key).is_string()) draft.config[key] = torchNameOf(*dtypes.begin());
  }
}

bool liesIn(const Path& file, const Path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

/// Removes the items whose text starts with `prefix`, and returns them without it.
template <class Item>
std::vector<Item> takePrefixed(std::vector<Item>& items, std::string Item::* text, const std::string& prefix) {
  std::vector<Item> taken;
  std::erase_if(items, [&](const Item& item) {
    if (!(item.*text).starts_with(prefix)) return false;
    (taken.emplace_back(item).*text).erase(0, prefix.size());
    return true;
  });
  return taken;
}

Draft takeComponent(const std::string& name, Draft& pipeline) {
  Draft draft{.entries = takePrefixed(pipeline.entries, &Entry::name, name + "."),
              .metadata = takePrefixed(pipeline.metadata, &MetadataEntry::key, name + ".")};
  // An alias whose stored tensor is in another component becomes a copy there.
  draft = Checkpoint(std::move(draft)).parts();
  Origin& origin = draft.origin;
  origin.folder = pipeline.origin.folder / name;
  std::ranges::copy_if(pipeline.origin.files, std::back_inserter(origin.files),
                       [&](const Path& file) { return liesIn(file, origin.folder); });
  std::erase_if(pipeline.origin.sideFiles, [&](const Path& file) {
    if (file.parent_path() == name) origin.sideFiles.push_back(file.filename());
    return file.parent_path() == name;
  });
  readConfigAmongSideFiles(draft);
  return draft;
}

/// The component that every tensor was read from, if there is just one.
std::string soleSourceOf(const Draft& pipeline, const std::vector<std::string>& components) {
  const Origin& origin = pipeline.origin;
  const auto found = std::ranges::find_if(components, [&](const std::string& name) {
    return std::ranges::all_of(pipeline.entries, [&](const Entry& entry) {
      return entry.file >= 0 && liesIn(origin.files[entry.file], origin.folder / name);
    });
  });
  return found == components.end() ? "" : *found;
}

}  // namespace

std::vector<Component> takeComponents(Draft& pipeline, Findings& findings) {
  std::vector<std::string> names = componentsOf(pipeline.origin);
  std::vector<Component> components;
  if (names.empty()) return components;
  const auto isInAComponent = [&](const Entry& entry) {
    return std::ranges::any_of(names, [&](const std::string& name) { return entry.name.starts_with(name + "."); });
  };
  if (std::ranges::any_of(pipeline.entries, isInAComponent)) {
    // Longest first, since a folder's name may hold a dot.
    std::ranges::stable_sort(names, std::greater(), &std::string::size);
    for (const std::string& name : names) components.push_back({name, takeComponent(name, pipeline)});
    std::ranges::sort(components, naturalLess, &Component::name);
  } else if (const std::string sole = soleSourceOf(pipeline, names); !sole.empty()) {
    std::vector<Entry> entries = std::exchange(pipeline.entries, {});
    components.push_back({"", takeComponent(sole, pipeline)});
    components.back().draft.entries = std::move(entries);
  }
  if (!pipeline.entries.empty()) {
    const std::string& stray = pipeline.entries.front().name;
    findings.push_back({Severity::Error, "no_component",
                        tr("{} starts with none of the pipeline's components ({}), so no folder is its place. "
                           "Rename or drop it, or export to a single file.",
                           inQuotes(stray), listSome(names, 10)),
                        stray});
  }
  std::erase_if(components, [&](const Component& component) {
    if (!component.draft.entries.empty() || component.name.empty()) return false;
    findings.push_back({Severity::Warning, "component_dropped",
                        tr("{} has no tensors left and is not written, but model_index.json still names it.",
                           inQuotes(component.name))});
    return true;
  });
  for (Component& component : components) {
    Draft& draft = component.draft;
    for (const MetadataEntry& shared : pipeline.metadata) {
      if (!findValue(draft.metadata, shared.key)) draft.metadata.push_back(shared);
    }
    declareUniformDType(draft);
  }
  return components;
}

}  // namespace weighbridge
