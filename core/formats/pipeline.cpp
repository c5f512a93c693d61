#include "core/formats/pipeline.h"

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/folder_choice.h"
#include "core/formats/folder_listing.h"
#include "core/formats/limits.h"
#include "core/formats/model_folder.h"
#include "core/io/file.h"

namespace weighbridge {
namespace {

void addComponent(const std::string& name, Draft component, Draft& pipeline) {
  Origin& origin = pipeline.origin;
  for (Entry& entry : component.entries) {
    entry.name.insert(0, name + ".");
    entry.file += static_cast<int>(origin.files.size());
    pipeline.entries.push_back(std::move(entry));
  }
  for (MetadataEntry& entry : component.metadata) {
    if (entry.key != "format") entry.key.insert(0, name + ".");
    if (entry.key != "format" || !findValue(pipeline.metadata, "format")) pipeline.metadata.push_back(std::move(entry));
  }
  for (Finding& finding : component.origin.findings) {
    if (!finding.tensor.empty()) finding.tensor.insert(0, name + ".");
    finding.message.insert(0, name + ": ");
    origin.findings.push_back(std::move(finding));
  }
  for (const Path& file : component.origin.sideFiles) origin.sideFiles.push_back(name / file);
  std::ranges::move(component.origin.files, std::back_inserter(origin.files));
  if (origin.format.empty()) origin.format = component.origin.format;
  if (origin.incomplete.empty()) origin.incomplete = component.origin.incomplete;
  if (origin.lostOnRewrite.empty()) origin.lostOnRewrite = component.origin.lostOnRewrite;
}

/// A scheduler or a tokenizer has only side files.
Draft readComponent(const Path& folder) {
  Draft draft;
  try {
    const std::vector<std::string> names = fileNamesIn(folder);
    if (!chooseWeightFiles(folder, names).empty()) return readModelFolder(folder);
    sortOtherFiles(folder, names, draft.origin);
    if (!findName(names, "config.json").empty()) {
      draft.origin.findings.push_back({Severity::Warning, "no_weights",
                                       tr("The folder has a config.json but no weights that can be read."), "",
                                       folder.string()});
    }
  } catch (const Error& error) {
    draft.origin.incomplete = error.what();
    draft.origin.findings.push_back({Severity::Error, "missing_shard", error.what(), "", folder.string()});
  }
  return draft;
}

}  // namespace

bool isPipelineFolder(const Path& folder) {
  return !findName(fileNamesIn(folder), kPipelineIndex).empty();
}

Draft readPipeline(const Path& folder) {
  const std::vector<std::string> names = fileNamesIn(folder);
  const Path indexPath = folder / findName(names, kPipelineIndex);
  const Json index = parseJson(readSmallFile(indexPath, kMaxConfigBytes), inQuotes(indexPath.string()));
  const std::vector<std::string> subfolders = subfolderNamesIn(folder);
  const bool namesAny = std::ranges::any_of(subfolders, [&](const std::string& name) { return index.contains(name); });
  Draft pipeline;
  std::vector<std::string> strangers;
  for (const std::string& name : subfolders) {
    index.contains(name) || !namesAny ? addComponent(name, readComponent(folder / name), pipeline)
                                      : strangers.push_back(name);
  }
  Origin& origin = pipeline.origin;
  if (origin.files.empty() && !origin.incomplete.empty()) throw Error("{}", origin.incomplete);
  if (origin.files.empty()) return readModelFolder(folder);
  origin.folder = folder;
  sortOtherFiles(folder, names, origin);
  if (!strangers.empty()) {
    origin.findings.push_back(
        {Severity::Note, "unread_files",
         tr("Folders that model_index.json does not name were not read: {}.", listSome(strangers, 10)), "",
         (folder / strangers.front()).string()});
  }
  return pipeline;
}

std::vector<std::string> componentsOf(const Origin& origin) {
  std::vector<std::string> components;
  if (std::ranges::none_of(origin.sideFiles,
                           [](const Path& file) { return lowercase(file.string()) == kPipelineIndex; })) {
    return components;
  }
  for (const Path& file : origin.files) {
    const Path inside = file.lexically_relative(origin.folder);
    if (!inside.has_parent_path() || *inside.begin() == "..") continue;
    if (std::ranges::count(components, inside.begin()->string()) == 0) components.push_back(*inside.begin());
  }
  return components;
}

}  // namespace weighbridge
