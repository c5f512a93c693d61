#include "core/export/target_checks.h"

#include <set>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/export/folder_plan.h"
#include "core/formats/folder_listing.h"
#include "core/io/staging.h"

namespace weighbridge {
namespace {

namespace fs = std::filesystem;

/// Resolves the folder but not the file, since replacing a link leaves what it points to alone.
Path placeOf(const Path& file) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(folderOf(file), ignored), ignored) / file.filename();
}

void refuse(ExportPlan& plan, const char* code, std::string message) {
  plan.findings.push_back({Severity::Error, code, std::move(message), "", plan.target.string()});
}

void checkReplacingSource(const Origin& origin, ExportPlan& plan) {
  std::set<Path> sources;
  for (const Path& file : origin.files) {
    std::error_code ignored;
    sources.insert({placeOf(file), fs::canonical(file, ignored)});
  }
  std::vector<std::string> unread;
  for (const Path& file : plan.isFolder ? weightFilesReplacedBy(plan) : std::vector{plan.target}) {
    if (sources.contains(placeOf(file))) {
      plan.replacesSource = true;
    } else if (!isIndexName(file.filename().string())) {
      unread.push_back(file.filename().string());
    }
  }
  std::error_code ignored;
  plan.replacesSource = plan.replacesSource || fs::equivalent(origin.path, plan.target, ignored);
  if (!plan.replacesSource) return;
  const bool dropsMetadata = std::ranges::count(plan.findings, "metadata_dropped", &Finding::code) > 0;
  const std::string lost = !origin.lostOnRewrite.empty() ? origin.lostOnRewrite
                           : !unread.empty()             ? tr("weight files that were not read ({})", listSome(unread))
                           : !plan.isFolder && origin.files.size() > 1 ? tr("one of its own shards")
                           : dropsMetadata                             ? tr("metadata that an export has no place for")
                                                                       : "";
  if (lost.empty()) return;
  refuse(plan, "would_lose_data",
         tr("Writing over the source {} would lose {}. Export to another path.", inQuotes(plan.target.string()), lost));
}

/// A pipeline's component is often a link to another pipeline's, which is not ours to change.
void checkPlacesInFolder(ExportPlan& plan) {
  for (const Path& output : plan.outputs()) {
    std::error_code ignored;
    if (fs::is_directory(fs::symlink_status(output, ignored))) {
      return refuse(plan, "bad_target", tr("{} is a folder, where a file is to go.", inQuotes(output.string())));
    }
    const fs::file_status status = fs::symlink_status(output.parent_path(), ignored);
    if (output.parent_path() == plan.target || !fs::exists(status) || fs::is_directory(status)) continue;
    return refuse(plan, "bad_target",
                  tr("{} is a link or a file, and nothing is written through it. Export to another path.",
                     inQuotes(output.parent_path().string())));
  }
}

std::vector<std::string> filesReplacedBy(const ExportPlan& plan) {
  std::set<std::string> names;
  for (const Path& path : pathsTouchedBy(plan)) {
    std::error_code ignored;
    if (fs::exists(fs::symlink_status(path, ignored))) names.insert(path.lexically_relative(plan.target).string());
  }
  std::vector<std::string> listed(names.begin(), names.end());
  // Nobody is surprised that the shards go, so they must not crowd the others out of a message.
  std::ranges::stable_partition(listed, std::not_fn(isWeightsName));
  return listed;
}

void warnOfAnAdapterLeftThere(ExportPlan& plan) {
  const Path config = plan.target / "adapter_config.json";
  if (std::error_code ignored; plan.stem != "model" || !fs::exists(config, ignored)) return;
  plan.findings.push_back(
      {Severity::Warning, "adapter_in_target",
       tr("{} stays, and makes transformers load that adapter along with the model.", inQuotes(config.string())), "",
       config.string()});
}

void checkFreeSpace(ExportPlan& plan) {
  std::error_code error;
  const Path folder =
      plan.isFolder && fs::is_directory(plan.target, error) ? plan.target : existingAncestor(plan.target);
  const fs::space_info space = fs::space(folder, error);
  // Some network file systems report no size at all.
  if (error || space.capacity == 0 || std::cmp_less_equal(plan.totals.bytes, space.available)) return;
  refuse(plan, "no_space",
         tr("{} needs {}, and its disk has {} free.", inQuotes(plan.target.string()), formatBytes(plan.totals.bytes),
            formatBytes(static_cast<int64_t>(space.available))));
}

}  // namespace

std::vector<Path> weightFilesReplacedBy(const ExportPlan& plan) {
  std::vector<Path> files;
  for (const ExportPlan& component : plan.components) {
    std::ranges::move(weightFilesReplacedBy(component), std::back_inserter(files));
  }
  if (std::error_code ignored; plan.weights.empty() || !fs::is_directory(plan.target, ignored)) return files;
  for (const std::string& name : fileNamesIn(plan.target)) {
    if (belongsToStem(name, plan.stem) || (plan.stem == "model" && belongsToStem(name, "pytorch_model"))) {
      files.push_back(plan.target / name);
    }
  }
  return files;
}

std::vector<Path> pathsTouchedBy(const ExportPlan& plan) {
  std::vector<Path> paths = plan.outputs();
  const std::set<Path> outputs(paths.begin(), paths.end());
  std::ranges::copy_if(weightFilesReplacedBy(plan), std::back_inserter(paths),
                       [&](const Path& path) { return !outputs.contains(path); });
  return paths;
}

Path existingAncestor(const Path& path) {
  std::error_code ignored;
  Path folder = folderOf(path);
  while (!fs::exists(folder, ignored) && folder != folderOf(folder)) folder = folderOf(folder);
  return folder;
}

void checkTarget(const Origin& origin, const ExportOptions& options, ExportPlan& plan) {
  const std::string target = inQuotes(plan.target.string());
  if (plan.target.empty()) return refuse(plan, "bad_target", tr("Say where to write."));
  if (!plan.isFolder && options.maxShardBytes) {
    refuse(plan, "bad_target", tr("{} is a single file, and only a folder has shards.", target));
  }
  checkFreeSpace(plan);
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(plan.target, ignored))) return;
  const fs::file_status status = fs::status(plan.target, ignored);
  if (plan.isFolder && !fs::is_directory(status)) {
    return refuse(plan, "bad_target",
                  tr("{} is a file, but its name stands for a folder. To write one file, end the name in "
                     ".safetensors.",
                     target));
  }
  if (!plan.isFolder && fs::exists(status) && !fs::is_regular_file(status)) {
    return refuse(plan, "bad_target", tr("{} exists and is not a regular file.", target));
  }
  plan.replaces = !plan.isFolder || !std::all_of(fs::directory_iterator(plan.target, ignored), {}, isStagingLeftover);
  if (!plan.replaces) return;
  if (plan.isFolder) plan.replacedFiles = filesReplacedBy(plan);
  if (!options.replace) {
    refuse(plan, "exists",
           !plan.isFolder ? tr("{} exists. Pass --force to replace it.", target)
           : plan.replacedFiles.empty()
               ? tr("{} exists and holds other files. Pass --force to write beside them.", target)
               : tr("{} exists. Pass --force to replace its {}.", target,
                    listSome(plan.replacedFiles, kMostReplacedNamed)));
  }
  if (plan.isFolder) checkPlacesInFolder(plan);
  warnOfAnAdapterLeftThere(plan);
  checkReplacingSource(origin, plan);
}

}  // namespace weighbridge
