#include "core/formats/model_folder.h"

#include <set>

#include "core/base/text.h"
#include "core/formats/folder_listing.h"
#include "core/formats/shards.h"
#include "core/formats/tied_head.h"
#include "core/io/file.h"

namespace weighbridge {
namespace {

Draft readFolderWeights(const Path& folder, const std::vector<std::string>& names) {
  for (const std::string_view wanted :
       {"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json",
        "adapter_model.safetensors", "adapter_model.bin"}) {
    const std::string name = findName(names, wanted);
    if (!name.empty()) return isIndexName(name) ? readIndexedShards(folder / name) : readWeightFile(folder / name);
  }
  std::vector<std::string> weights;
  std::ranges::copy_if(names, std::back_inserter(weights), [](const std::string& name) {
    return isWeightsName(name) && lowercase(name).ends_with(".safetensors");
  });
  if (weights.empty()) {
    throw Error("{} holds no weights: no model.safetensors, no index and no other safetensors file.",
                inQuotes(folder.string()));
  }
  return readWeightFiles(folder, weights);
}

void readConfig(const Path& path, Draft& draft) {
  try {
    Json config = parseJson(readSmallFile(path), inQuotes(path.string()));
    if (!config.is_object()) throw Error("{} is not a JSON object.", inQuotes(path.string()));
    draft.config = draft.origin.config = std::move(config);
  } catch (const Error& error) {
    draft.origin.findings.push_back({Severity::Warning, "bad_config", error.what(), "", path.string()});
  }
}

void sortOtherFiles(const Path& folder, const std::vector<std::string>& names, Origin& origin) {
  std::set<std::string> read;
  for (const Path& file : origin.files) read.insert(file.filename().string());
  std::vector<std::string> unread;
  for (const std::string& name : names) {
    // Hidden files belong to tools, and may hold secrets.
    const bool hidden = name.starts_with('.') && name != ".gitattributes";
    if (hidden || read.contains(name) || isIndexName(name) || isTrainingStateName(name)) continue;
    isWeightsName(name) ? unread.push_back(name) : origin.sideFiles.push_back(name);
  }
  if (unread.empty()) return;
  origin.findings.push_back({Severity::Note, "unread_files",
                             fmt::format("Other weight files in the folder were not read: {}.", listSome(unread, 10)),
                             "", (folder / unread.front()).string()});
}

}  // namespace

Draft readModelFolder(const Path& folder, const Path& index) {
  const std::vector<std::string> names = fileNamesIn(folder);
  Draft draft = index.empty() ? readFolderWeights(folder, names) : readIndexedShards(index);
  draft.origin.folder = folder;
  sortOtherFiles(folder, names, draft.origin);
  if (const std::string config = findName(names, "config.json"); !config.empty()) readConfig(folder / config, draft);
  addHeadTiedByConfig(draft);
  return draft;
}

}  // namespace weighbridge
