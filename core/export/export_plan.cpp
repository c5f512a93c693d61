#include "core/export/export_plan.h"

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/base/unicode.h"
#include "core/export/folder_plan.h"
#include "core/export/pipeline_plan.h"
#include "core/export/target_checks.h"
#include "core/formats/gguf/gguf.h"
#include "core/formats/metadata_ties.h"
#include "core/formats/model_folder.h"
#include "core/formats/safetensors/safetensors.h"
#include "core/formats/writing.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

void refuseUnreadable(const Checkpoint& checkpoint, Findings& findings) {
  if (const std::string& why = checkpoint.origin().incomplete; !why.empty()) {
    findings.push_back({Severity::Error, "missing_shard", why});
  }
  std::vector<std::string> names;
  for (const Entry& entry : checkpoint.entries()) {
    if (!entry.tensor->problem().empty()) names.push_back(entry.name);
  }
  if (names.empty()) return;
  const std::string others = names.size() == 1 ? "" : tr(" Nor can {}.", listSome(std::span(names).subspan(1)));
  findings.push_back({Severity::Error, "unreadable",
                      tr("{} cannot be read: {}.{} Repair the source, or drop what cannot be read.",
                         inQuotes(names.front()), checkpoint.find(names.front())->tensor->problem(), others),
                      names.front()});
}

void copyAllAliases(Draft& draft) {
  for (Entry& entry : draft.entries) {
    if (entry.isAlias) entry = {entry.name, copyOf(entry.tensor)};
  }
}

void addWeights(std::string name, const Format& format, Draft draft, ExportPlan& plan) {
  if (format.ties == TieSupport::InMetadata) recordTiesInMetadata(draft, plan.findings);
  plan.totals += plan.weights.emplace_back(std::move(name), &format, Checkpoint(std::move(draft))).contents.totals();
}

void planFile(Draft draft, const Format& format, ExportPlan& plan) {
  const auto alias = std::ranges::find_if(draft.entries, &Entry::isAlias);
  if (format.ties == TieSupport::None && alias != draft.entries.end()) {
    plan.findings.push_back({Severity::Note, "tie_copied",
                             tr("This format cannot say that two names share a tensor, so each tied name, "
                                "such as {}, gets a full copy.",
                                inQuotes(alias->name)),
                             alias->name});
    copyAllAliases(draft);
  }
  format.prepare(draft, plan.findings);
  addWeights(plan.target.filename().string(), format, std::move(draft), plan);
}

void planModelFolder(Draft draft, const ExportOptions& options, ExportPlan& plan) {
  const Format& format = safetensorsFormat();
  plan.stem = stemFor(draft.origin);
  keepOnlyTheTieThatAConfigExpresses(draft, plan.findings);
  format.prepare(draft, plan.findings);
  if (draft.config.is_object()) draft.config.erase(kWeightsNameKey);
  plan.sideFiles = planSideFiles(draft, plan.findings);
  // PEFT reads no shards.
  const int64_t shardBytes = plan.stem == kAdapterStem ? INT64_MAX : options.maxShardBytes.value_or(kDefaultShardBytes);
  std::vector<Draft> shards = splitIntoShards(std::move(draft), shardBytes);
  for (size_t i = 0; i < shards.size(); ++i) {
    const std::string number = shards.size() == 1 ? "" : fmt::format("-{:05}-of-{:05}", i + 1, shards.size());
    addWeights(plan.stem + number + ".safetensors", format, std::move(shards[i]), plan);
  }
}

void planFolder(Draft draft, const ExportOptions& options, ExportPlan& plan) {
  std::vector<Component> components = takeComponents(draft, plan.findings);
  if (components.empty()) return planModelFolder(std::move(draft), options, plan);
  if (components.front().name.empty()) return planModelFolder(std::move(components.front().draft), options, plan);
  plan.sideFiles = planSideFiles(draft, plan.findings);
  for (Component& component : components) {
    ExportPlan part{.target = plan.target / component.name, .isFolder = true};
    planModelFolder(std::move(component.draft), options, part);
    for (Finding& finding : std::exchange(part.findings, {})) {
      finding.message.insert(0, component.name + ": ");
      if (!finding.tensor.empty()) finding.tensor.insert(0, component.name + ".");
      plan.findings.push_back(std::move(finding));
    }
    plan.totals += part.totals;
    plan.components.push_back(std::move(part));
  }
}

}  // namespace

std::vector<Path> ExportPlan::outputs() const {
  if (!isFolder) return {target};
  std::vector<Path> paths;
  paths.reserve(weights.size() + sideFiles.size() + 1);
  for (const PlannedWeights& file : weights) paths.push_back(target / file.name);
  if (weights.size() > 1) paths.push_back(target / indexNameOf(*this));
  for (const ExportPlan& component : components) std::ranges::move(component.outputs(), std::back_inserter(paths));
  for (const PlannedSideFile& file : sideFiles) paths.push_back(target / file.name);
  return paths;
}

std::string ExportPlan::refusal() const {
  std::vector<std::string_view> messages;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::Error) messages.push_back(finding.message);
  }
  return fmt::to_string(fmt::join(messages, "\n"));
}

ExportPlan planContents(const Checkpoint& checkpoint, const ExportOptions& options) {
  const Format* format = formatOfOutput(options.target);
  ExportPlan plan{.target = options.target.has_filename() ? options.target : options.target.parent_path(),
                  .isFolder = format == nullptr};
  refuseUnreadable(checkpoint, plan.findings);
  Draft draft = checkpoint.parts();
  if (format != &ggufFormat()) {
    refuseNames(
        draft, [](const std::string& name) { return decodeUtf8(name).has_value(); }, tr("is not valid UTF-8"),
        plan.findings);
  }
  if (options.ties == TieMode::Copy) copyAllAliases(draft);
  format ? planFile(std::move(draft), *format, plan) : planFolder(std::move(draft), options, plan);
  return plan;
}

ExportPlan planExport(const Checkpoint& checkpoint, const ExportOptions& options) {
  ExportPlan plan = planContents(checkpoint, options);
  checkTarget(checkpoint.origin(), options, plan);
  // What cannot be read has been refused above if it is still there, and is no concern if a step dropped it.
  for (const Finding& finding : checkpoint.parts().findings) plan.findings.push_back(finding);
  for (const Finding& finding : checkpoint.origin().findings) {
    if (finding.severity != Severity::Error) plan.findings.push_back(finding);
  }
  std::ranges::stable_sort(plan.findings, {}, &Finding::severity);
  return plan;
}

}  // namespace weighbridge
