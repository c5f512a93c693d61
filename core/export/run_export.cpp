#include "core/export/run_export.h"

#include <set>

#include "core/base/text.h"
#include "core/export/folder_plan.h"
#include "core/export/target_checks.h"
#include "core/io/checksums.h"
#include "core/io/file_switch.h"
#include "core/io/output_file.h"
#include "core/io/system_error.h"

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

void stageSideFile(const Path& staged, const PlannedSideFile& side, const ExportPlan& plan, Progress& progress) {
  stageFile(staged, side.name, plan, [&](OutputFile& file) {
    if (side.source.empty()) return file.write(0, side.text);
    const File source(side.source);
    progress.expect(source.size());
    file.copy(0, *source.fileRange(), source.size(), progress);
  });
  if (Path(side.name).has_parent_path()) flushToDisk(folderOf(staged / side.name));
}

/// A file that was saved again under its name is still read as it was, but the files beside it are not.
void confirmNotReplaced(const Tensor& tensor) {
  const std::optional<FileRange> range = tensor.fileRange();
  if (range && !range->file->descriptor()->isAt(range->file->path())) {
    throw Error(
        "{} has changed on disk since it was opened, and the files beside it may belong to the new save. Open it "
        "again.",
        inQuotes(range->file->path().string()));
  }
  if (!range && !tensor.inputs().empty()) confirmNotReplaced(*tensor.inputs().front());
}

void stageSideFiles(const Path& staged, const ExportPlan& plan, Progress& progress) {
  for (const PlannedSideFile& side : plan.sideFiles) stageSideFile(staged, side, plan, progress);
  if (plan.weights.size() > 1) stageSideFile(staged, {indexNameOf(plan), {}, indexTextOf(plan)}, plan, progress);
  for (const ExportPlan& component : plan.components) {
    stageSideFiles(staged / component.target.filename(), component, progress);
  }
  if (plan.sideFiles.empty()) return;
  std::set<int> sourceFiles;
  for (const PlannedWeights& weights : plan.weights) {
    for (const Entry& entry : weights.contents.entries()) {
      if (sourceFiles.insert(entry.file).second) confirmNotReplaced(*entry.tensor);
    }
  }
}

void stageWeights(const Path& staged, const ExportPlan& plan, Progress& progress) {
  for (const ExportPlan& component : plan.components) {
    stageWeights(staged / component.target.filename(), component, progress);
  }
  for (const PlannedWeights& weights : plan.weights) {
    stageFile(staged, weights.name, plan,
              [&](OutputFile& file) { weights.format->write(weights.contents, file, progress); });
  }
  flushToDisk(staged);
}

bool haveSameContents(const Path& a, const Path& b, Progress& progress) {
  return fs::is_regular_file(a) && fs::is_regular_file(b) && fs::file_size(a) == fs::file_size(b) &&
         sha256Of(File(a), progress) == sha256Of(File(b), progress);
}

/// What the export adds to, replaces in or removes from the target folder, once its side files are staged.
std::vector<Path> namesThatChange(const Path& staged, const ExportPlan& plan, Progress& progress) {
  std::vector<Path> names;
  for (const Path& path : pathsTouchedBy(plan)) {
    Path name = path.lexically_relative(plan.target);
    if (!haveSameContents(staged / name, path, progress)) names.push_back(std::move(name));
  }
  return names;
}

void stageAndSwitch(const ExportPlan& plan, Progress& progress, const std::function<void(const Path&)>& beforeSwitch) {
  const bool intoFolder = plan.isFolder && fs::is_directory(plan.target);
  const Staging staging(intoFolder ? plan.target : existingAncestor(plan.target));
  const Path staged = staging.output();
  const Path result = plan.isFolder ? staged : staged / plan.weights.front().name;
  progress.expect(plan.totals.bytes);
  stageSideFiles(staged, plan, progress);
  std::optional<FileSwitch> fileSwitch;
  if (intoFolder) fileSwitch.emplace(staging, namesThatChange(staged, plan, progress));
  stageWeights(staged, plan, progress);
  if (beforeSwitch) beforeSwitch(result);
  progress.throwIfStopped();
  if (fileSwitch) return fileSwitch->run();
  if (!plan.replaces && fs::exists(plan.target)) throw systemError(FileAction::Write, plan.target, EEXIST);
  fs::create_directories(folderOf(plan.target));
  moveIntoPlace(result, plan.target);
  flushToDisk(folderOf(plan.target));
}

}  // namespace

void runExport(const ExportPlan& plan, Progress& progress, const std::function<void(const Path&)>& beforeSwitch) {
  if (const std::string refusal = plan.refusal(); !refusal.empty()) throw Error("{}", refusal);
  try {
    stageAndSwitch(plan, progress, beforeSwitch);
  } catch (const fs::filesystem_error& error) {
    throw systemError(FileAction::Write, plan.target, error.code().value());
  }
}

}  // namespace weighbridge
