#include "core/export/run_export.h"

#include "core/export/folder_switch.h"
#include "core/export/target_checks.h"
#include "core/io/output_file.h"
#include "core/io/staging.h"

namespace weighbridge {
namespace {

namespace fs = std::filesystem;

void stageFile(const Path& staged, const std::string& name, const ExportPlan& plan,
               const std::function<void(OutputFile&)>& fill) {
  fs::create_directories(folderOf(staged / name));
  OutputFile file(staged / name, plan.isFolder ? plan.target / name : plan.target);
  fill(file);
  file.finish();
}

void stageWeights(const Path& staged, const PlannedWeights& weights, const ExportPlan& plan, Progress& progress) {
  stageFile(staged, weights.name, plan,
            [&](OutputFile& file) { weights.format->write(weights.contents, file, progress); });
}

void stageSideFile(const Path& staged, const PlannedSideFile& side, const ExportPlan& plan, Progress& progress) {
  stageFile(staged, side.name, plan, [&](OutputFile& file) {
    if (side.source.empty()) return file.write(0, side.text);
    const File source(side.source);
    progress.expect(source.size());
    file.copy(0, *source.fileRange(), source.size(), progress);
  });
}

void stageAll(const Path& staged, const ExportPlan& plan, Progress& progress) {
  for (const ExportPlan& component : plan.components)
    stageAll(staged / component.target.filename(), component, progress);
  for (const PlannedWeights& weights : plan.weights) stageWeights(staged, weights, plan, progress);
  if (plan.weights.size() > 1) stageSideFile(staged, {indexNameOf(plan), {}, indexTextOf(plan)}, plan, progress);
  for (const PlannedSideFile& side : plan.sideFiles) {
    stageSideFile(staged, side, plan, progress);
    if (Path(side.name).has_parent_path()) flushFolder(folderOf(staged / side.name));
  }
  flushFolder(staged);
}

void stageAndSwitch(const ExportPlan& plan, Progress& progress, const std::function<void(const Path&)>& beforeSwitch) {
  const bool intoFolder = plan.isFolder && fs::is_directory(plan.target);
  const Staging staging(intoFolder ? plan.target : existingAncestor(plan.target));
  const Path staged = staging.path() / "output";
  const Path result = plan.isFolder ? staged : staged / plan.weights.front().name;
  progress.expect(plan.totals.bytes);
  stageAll(staged, plan, progress);
  if (beforeSwitch) beforeSwitch(result);
  progress.throwIfStopped();

  if (intoFolder) return switchFolder(staged, plan);
  if (!plan.replaces && fs::exists(plan.target)) throw systemError("write", plan.target, EEXIST);
  fs::create_directories(folderOf(plan.target));
  moveIntoPlace(result, plan.target);
  flushFolder(folderOf(plan.target));
}

}  // namespace

void runExport(const ExportPlan& plan, Progress& progress, const std::function<void(const Path&)>& beforeSwitch) {
  if (const std::string refusal = plan.refusal(); !refusal.empty()) throw Error("{}", refusal);
  try {
    stageAndSwitch(plan, progress, beforeSwitch);
  } catch (const fs::filesystem_error& error) {
    throw systemError("write", plan.target, error.code().value());
  }
}

}  // namespace weighbridge
