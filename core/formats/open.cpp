#include "core/formats/open.h"

#include "core/base/text.h"
#include "core/formats/folder_listing.h"
#include "core/formats/model_folder.h"
#include "core/formats/shards.h"
#include "core/io/file.h"
#include "core/io/staging.h"

namespace weighbridge {
namespace {

bool startsLikeJson(const Path& path) {
  const File file(path);
  const std::string head = file.readString(0, std::min<int64_t>(file.size(), 256));
  const size_t start = head.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  // A header's length can look like a brace, but its high bytes are zero.
  return start != std::string::npos && head[start] == '{' && head.find('\0') == std::string::npos;
}

bool isFolderWeightsName(const Path& path) {
  const std::string name = path.filename().string();
  return belongsToStem(name, "model") || belongsToStem(name, "pytorch_model");
}

Draft readLoneFile(const Path& path) {
  Draft draft = readWeightFile(path);
  std::error_code ignored;
  if (isFolderWeightsName(path) && std::filesystem::exists(folderOf(path) / "config.json", ignored)) {
    draft.origin.findings.push_back(
        {Severity::Note, "part_of_folder",
         "This file was opened alone. Open its folder to include config.json, the tokenizer "
         "and any other shards.",
         "", path.string()});
  }
  return draft;
}

}  // namespace

Checkpoint openCheckpoint(const Path& path) {
  std::error_code ignored;
  Draft draft = std::filesystem::is_directory(path, ignored) ? readModelFolder(path)
                : startsLikeJson(path)                       ? readModelFolder(folderOf(path), path)
                                                             : readLoneFile(path);
  draft.origin.path = path;
  draft.origin.title = titleOf(path);
  for (int i = 0; i < std::ssize(draft.entries); ++i) draft.entries[i].sources = {i};
  return Checkpoint(std::move(draft));
}

std::string titleOf(const Path& path) {
  std::error_code ignored;
  Path named = std::filesystem::absolute(path, ignored).lexically_normal();
  if (!named.has_filename()) named = named.parent_path();
  if (isFolderWeightsName(named)) {
    const std::string file = named.filename().string();
    return titleOf(named.parent_path()) + (isIndexName(file) ? "" : "/" + file);
  }
  // The Hugging Face cache keeps a model in models--owner--name/snapshots/revision.
  const std::string repository = named.parent_path().parent_path().filename().string();
  if (named.parent_path().filename() == "snapshots" && repository.starts_with("models--")) {
    return repository.substr(repository.rfind("--") + 2);
  }
  return named.filename().string();
}

}  // namespace weighbridge
