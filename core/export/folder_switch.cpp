#include "core/export/folder_switch.h"

#include <random>
#include <set>

#include "core/formats/folder_listing.h"
#include "core/formats/shard_index.h"
#include "core/io/staging.h"

namespace weighbridge {
namespace {

namespace fs = std::filesystem;

std::string withInfix(const std::string& name, std::string_view infix) {
  return std::string(name).insert(name.rfind('.'), infix);
}

/// The old index may name the very files that the new shards will replace, one by one. So it first gives way to an
/// index of the new shards under interim names.
void switchToInterimShards(const Path& staged, const ExportPlan& plan) {
  const std::string infix = fmt::format(".interim-{:08x}", std::random_device()());
  for (const PlannedWeights& shard : plan.weights) {
    const Path interim = plan.target / withInfix(shard.name, infix);
    std::error_code noHardLinks;
    fs::create_hard_link(staged / shard.name, interim, noHardLinks);
    if (noHardLinks) fs::copy_file(staged / shard.name, interim);
  }
  flushFolder(plan.target);
  saveSmallFile(plan.target / indexNameOf(plan), indexTextOf(plan, infix));
}

}  // namespace

std::string indexNameOf(const ExportPlan& plan) {
  return plan.stem + ".safetensors.index.json";
}

std::string indexTextOf(const ExportPlan& plan, std::string_view infix) {
  std::vector<IndexRow> rows;
  for (const PlannedWeights& shard : plan.weights) {
    for (const Entry& entry : shard.contents.entries()) {
      if (!entry.isAlias) rows.push_back({entry.name, withInfix(shard.name, infix)});
    }
  }
  return formatShardIndex(std::move(rows), plan.totals);
}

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

void switchFolder(const Path& staged, const ExportPlan& plan) {
  const auto moveIn = [&](const std::string& name) {
    fs::create_directories(folderOf(plan.target / name));
    moveIntoPlace(staged / name, plan.target / name);
  };
  const auto isTaken = [&](const PlannedWeights& shard) { return fs::exists(plan.target / shard.name); };
  const std::vector<Path> outputs = plan.outputs();
  for (const Path& output : outputs) {
    if (fs::is_directory(fs::symlink_status(output))) throw systemError("write", output, EISDIR);
  }

  for (const ExportPlan& component : plan.components) switchFolder(staged / component.target.filename(), component);

  // Loaders prefer a single file to an index, so one rename or one removal flips from the old weights to the new.
  const bool sharded = plan.weights.size() > 1;
  if (sharded && std::ranges::any_of(plan.weights, isTaken)) switchToInterimShards(staged, plan);
  for (const PlannedWeights& file : plan.weights) moveIn(file.name);
  if (sharded) {
    flushFolder(plan.target);
    moveIn(indexNameOf(plan));
    fs::remove(plan.target / (plan.stem + ".safetensors"));
  }
  for (const PlannedSideFile& file : plan.sideFiles) moveIn(file.name);
  flushFolder(plan.target);

  const std::set<Path> kept(outputs.begin(), outputs.end());
  for (const Path& file : weightFilesReplacedBy(plan)) {
    if (!kept.contains(file)) fs::remove(file);
  }
  flushFolder(plan.target);
}

}  // namespace weighbridge
