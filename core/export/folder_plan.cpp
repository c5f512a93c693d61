#include "core/export/folder_plan.h"

#include <unordered_map>

#include "core/base/text.h"
#include "core/formats/folder_listing.h"
#include "core/formats/tied_head.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

namespace fs = std::filesystem;

/// A stranger's folder could link "vocab.txt" to a private key, which the export would then publish. People really
/// link into a download cache, within the folder, or to the file of the same name in another model's folder.
bool isSafeToCopy(const Path& file, const Path& folder) {
  std::error_code error;
  const Path resolved = fs::canonical(file, error);
  if (error || !fs::is_regular_file(resolved, error)) return false;
  const Path home = resolved.parent_path();
  const bool isCached = std::ranges::count(home, Path("blobs")) + std::ranges::count(home, Path("annex")) > 0;
  const auto isModelFolder = [&] { return std::ranges::any_of(fileNamesIn(home), isWeightsName); };
  return isCached || fs::equivalent(home, folder, error) || (resolved.filename() == file.filename() && isModelFolder());
}

}  // namespace

void keepOnlyTheTieThatAConfigExpresses(Draft& draft, Findings& findings) {
  const HeadAndEmbedding found = findHeadAndEmbedding(draft);
  const bool impliedAlready = found.tied && !tieFlag(draft.config) && draft.config.contains("architectures");
  const bool keepsHead = found.tied && (impliedAlready || setTieFlag(draft.config, true));
  std::vector<std::string> copied;
  for (int i = 0; i < std::ssize(draft.entries); ++i) {
    Entry& entry = draft.entries[i];
    if (keepsHead && (i == found.head || i == found.embedding)) {
      entry.isAlias = i == found.head;
    } else if (entry.isAlias || (keepsHead && entry.tensor == draft.entries[found.head].tensor)) {
      entry = {entry.name, copyOf(entry.tensor)};
      copied.push_back(entry.name);
    }
  }
  if (copied.empty()) return;
  findings.push_back({Severity::Note, "tie_copied",
                      fmt::format("Written as a full copy, since transformers knows only the tie of head and embedding "
                                  "that config.json declares: {}.",
                                  listSome(copied)),
                      copied.front()});
}

std::vector<PlannedSideFile> planSideFiles(const Draft& draft, Findings& findings) {
  const Origin& origin = draft.origin;
  std::vector<PlannedSideFile> files;
  for (const Path& name : origin.sideFiles) {
    if (lowercase(name.string()) == "config.json" && draft.config != origin.config) {
      files.push_back({"config.json", {}, dumpJson(draft.config, 2) + "\n"});
    } else if (isSafeToCopy(origin.folder / name, origin.folder)) {
      files.push_back({name.string(), origin.folder / name});
    } else {
      findings.push_back({Severity::Warning, "link_not_copied",
                          fmt::format("{} is not copied: it is no regular file, or links to one that has nothing to do "
                                      "with the model.",
                                      inQuotes(name.string())),
                          "", (origin.folder / name).string()});
    }
  }
  if (files.empty()) {
    findings.push_back({Severity::Note, "no_config",
                        "The source has no config.json, so the folder gets none. transformers needs one to load it."});
  }
  return files;
}

std::vector<Draft> splitIntoShards(Draft draft, int64_t maxBytes) {
  std::ranges::stable_sort(draft.entries, naturalLess, &Entry::name);
  std::vector<Draft> shards(1, {.metadata = draft.metadata});
  std::unordered_map<const Tensor*, size_t> shardOf;
  int64_t filled = 0;
  for (Entry& entry : draft.entries) {
    if (entry.isAlias) continue;
    if (filled > 0 && filled + entry.tensor->bytes() > maxBytes) {
      shards.push_back({.metadata = draft.metadata});
      filled = 0;
    }
    filled += entry.tensor->bytes();
    shardOf[entry.tensor.get()] = shards.size() - 1;
    shards.back().entries.push_back(entry);
  }
  for (const Entry& entry : draft.entries) {
    if (entry.isAlias) shards[shardOf[entry.tensor.get()]].entries.push_back(entry);
  }
  return shards;
}

}  // namespace weighbridge
