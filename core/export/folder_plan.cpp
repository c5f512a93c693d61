#include "core/export/folder_plan.h"

#include <unordered_map>

#include "core/base/python_json.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/folder_listing.h"
#include "core/formats/model_folder.h"
#include "core/formats/pipeline.h"
#include "core/formats/shard_index.h"
#include "core/formats/tied_head.h"
#include "core/io/staging.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

namespace fs = std::filesystem;

/// A stranger's folder could link "vocab.txt" to a private key, which the export would then publish. People really
/// link into a download cache, within the folder, or to the file of the same name in another model's folder.
bool isSafeToCopy(const Path& folder, const Path& name) {
  const Path file = folder / name;
  std::error_code error;
  const Path resolved = fs::canonical(file, error);
  if (error || !fs::is_regular_file(resolved, error)) return false;
  const Path home = resolved.parent_path();
  const bool isCached = std::ranges::count(home, Path("blobs")) + std::ranges::count(home, Path("annex")) > 0;
  const auto isModelFolder = [&] { return std::ranges::any_of(fileNamesIn(home), isWeightsName); };
  const bool isAtHome =
      home / name.filename() == fs::canonical(folder, error) / name || fs::equivalent(home, folder, error);
  return isCached || isAtHome || (resolved.filename() == file.filename() && (isStagingPath(home) || isModelFolder()));
}

/// The config decides which tensors are tied, and edits change it. So none goes out that was not understood, or that
/// is no longer the one which the tensors were read with.
void checkConfig(const Origin& origin, Findings& findings) {
  Draft now{.origin = {.folder = origin.folder, .sideFiles = origin.sideFiles}};
  readConfigAmongSideFiles(now);
  if (!now.origin.findings.empty()) {
    const Finding& unreadable = now.origin.findings.front();
    findings.push_back(
        {Severity::Error, "bad_config",
         tr("config.json cannot be read, so a folder with it would not load. Repair or remove it and open "
            "the folder again, or export to a single file. ") +
             unreadable.message,
         "", unreadable.file});
  } else if (componentsOf(origin).empty() && dumpPythonJson(now.config) != dumpPythonJson(origin.config)) {
    findings.push_back({Severity::Error, "source_changed",
                        tr("config.json in {} has changed on disk since it was opened. Open it again.",
                           inQuotes(origin.folder.string()))});
  }
}

bool isAdapterConfig(const Path& name) {
  return lowercase(name.string()) == "adapter_config.json";
}

}  // namespace

std::string stemFor(const Origin& origin) {
  const std::string first = origin.files.empty() ? "" : lowercase(origin.files.front().filename().string());
  if (first.starts_with("diffusion_pytorch_model")) return "diffusion_pytorch_model";
  const bool isModel = first.starts_with("model") || first.starts_with("pytorch_model");
  const bool isAdapter =
      first.starts_with(kAdapterStem) || (!isModel && std::ranges::any_of(origin.sideFiles, isAdapterConfig));
  return std::string(isAdapter ? kAdapterStem : "model");
}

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
                      tr("Written as a full copy, since transformers knows only the tie of head and embedding "
                         "that config.json declares: {}.",
                         listSome(copied)),
                      copied.front()});
}

std::vector<PlannedSideFile> planSideFiles(const Draft& draft, Findings& findings) {
  const Origin& origin = draft.origin;
  checkConfig(origin, findings);
  std::vector<PlannedSideFile> files;
  for (const Path& name : origin.sideFiles) {
    if (lowercase(name.string()) == "config.json" && dumpPythonJson(draft.config) != dumpPythonJson(origin.config)) {
      files.push_back({name.string(), {}, dumpPythonJson(draft.config, 2) + "\n"});
    } else if (isAdapterConfig(name) && stemFor(origin) != kAdapterStem) {
      findings.push_back(
          {Severity::Note, "adapter_not_copied",
           tr("adapter_config.json is not copied: transformers would look for the adapter's weights beside it.")});
    } else if (isSafeToCopy(origin.folder, name)) {
      files.push_back({name.string(), origin.folder / name});
    } else {
      findings.push_back({Severity::Warning, "link_not_copied",
                          tr("{} is not copied: it is no regular file, or links to one that has nothing to do "
                             "with the model.",
                             inQuotes(name.string())),
                          "", (origin.folder / name).string()});
    }
  }
  if (files.empty()) {
    findings.push_back({Severity::Note, "no_config",
                        tr("The source has no {}config.json, so the folder gets none. Loading it takes one.",
                           stemFor(origin) == kAdapterStem ? "adapter_" : "")});
  }
  return files;
}

std::string indexNameOf(const ExportPlan& plan) {
  return plan.stem + ".safetensors.index.json";
}

std::string indexTextOf(const ExportPlan& plan) {
  std::vector<IndexRow> rows;
  for (const PlannedWeights& shard : plan.weights) {
    for (const Entry& entry : shard.contents.entries()) {
      if (!entry.isAlias) rows.push_back({entry.name, shard.name});
    }
  }
  return formatShardIndex(std::move(rows), plan.totals);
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
