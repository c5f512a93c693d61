#include "core/formats/model_folder.h"

#include <set>

#include "core/base/python_json.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/folder_choice.h"
#include "core/formats/folder_listing.h"
#include "core/formats/limits.h"
#include "core/formats/shards.h"
#include "core/formats/tied_head.h"
#include "core/io/file.h"

namespace weighbridge {
namespace {

std::string unfinishedDownloadText(const Path& file) {
  return tr("{} is from a download that has not finished. Let it finish, or start it again.", inQuotes(file.string()));
}

Draft readFolderWeights(const Path& folder, const std::vector<std::string>& names, const Json& config) {
  const std::string named = findName(names, plainText(member(config, kWeightsNameKey)));
  const std::vector<std::string> chosen =
      isWeightsName(named) || isIndexName(named) ? std::vector{named} : chooseWeightFiles(folder, names);
  if (chosen.size() == 1 && isIndexName(chosen.front())) return readIndexedShards(folder / chosen.front());
  if (!chosen.empty()) return readWeightFiles(folder, chosen);
  if (std::ranges::any_of(names, [](const std::string& name) { return name.ends_with(".distcp"); })) {
    throw Error(
        "{} is a distributed checkpoint. Join it first: python -m torch.distributed.checkpoint.format_utils "
        "dcp_to_torch FOLDER FILE.",
        inQuotes(folder.string()));
  }
  if (const auto unfinished = std::ranges::find_if(names, isUnfinishedDownloadName); unfinished != names.end()) {
    throw Error("{}", unfinishedDownloadText(folder / *unfinished));
  }
  const std::vector<std::string> subfolders = subfolderNamesIn(folder);
  throw Error("{} holds no weights in a format that Weighbridge reads.{}", inQuotes(folder.string()),
              subfolders.empty() ? "" : tr(" Try a folder inside it: {}.", listSome(subfolders)));
}

}  // namespace

void readConfigAmongSideFiles(Draft& draft) {
  const std::vector<Path>& files = draft.origin.sideFiles;
  const std::string name = findName({files.begin(), files.end()}, "config.json");
  if (name.empty()) return;
  const Path path = draft.origin.folder / name;
  try {
    Json config = parsePythonJson(readSmallFile(path, kMaxConfigBytes), inQuotes(path.string()));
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
    if (isUnfinishedDownloadName(name)) {
      origin.findings.push_back({Severity::Warning, "unfinished_download", unfinishedDownloadText(folder / name), "",
                                 (folder / name).string()});
    } else if (isWeightsName(name) || isSpareWeightsName(name)) {
      unread.push_back(name);
    } else {
      origin.sideFiles.emplace_back(name);
    }
  }
  if (unread.empty()) return;
  origin.findings.push_back({Severity::Note, "unread_files",
                             tr("Other weight files in the folder were not read: {}.", listSome(unread, 10)), "",
                             (folder / unread.front()).string()});
}

Draft readModelFolder(const Path& folder, const Path& index) {
  const std::vector<std::string> names = fileNamesIn(folder);
  Draft settings{.origin = {.folder = folder, .sideFiles = {names.begin(), names.end()}}};
  readConfigAmongSideFiles(settings);
  Draft draft = index.empty() ? readFolderWeights(folder, names, settings.config) : readIndexedShards(index);
  draft.origin.folder = folder;
  draft.config = draft.origin.config = std::move(settings.config);
  std::ranges::move(settings.origin.findings, std::back_inserter(draft.origin.findings));
  sortOtherFiles(folder, names, draft.origin);
  addHeadTiedByConfig(draft);
  return draft;
}

}  // namespace weighbridge
