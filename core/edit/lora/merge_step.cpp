#include "core/edit/lora/merge_step.h"

#include <unordered_set>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/lora/merge.h"
#include "core/formats/open.h"
#include "core/formats/tied_head.h"

namespace weighbridge {
namespace {

using namespace lora;

/// Whether the path is that of the checkpoint itself, saved with base and adapter together.
bool isOwnAdapter(const Checkpoint& checkpoint, const Path& path) {
  const auto isSame = [&](const Path& other) {
    std::error_code ignored;
    return std::filesystem::equivalent(path, other, ignored);
  };
  const Origin& origin = checkpoint.origin();
  return (isSame(origin.path) || std::ranges::any_of(origin.files, isSame)) && holdsFactors(checkpoint);
}

Checkpoint withoutSkipped(Edit& edit, const Checkpoint& adapter) {
  if (edit.field("skip").is_null()) return adapter;
  Draft kept = adapter.parts();
  for (const std::string& text : textsOf(edit.field("skip"))) {
    const Pattern pattern(text);
    const auto matches = [&](const Entry& entry) { return pattern.matches(entry.name); };
    if (std::ranges::none_of(adapter.entries(), matches)) {
      throw Error("Nothing in the adapter matches {}, which 'skip' lists.", inQuotes(text));
    }
    std::erase_if(kept.entries, matches);
  }
  return Checkpoint(std::move(kept));
}

/// Turns a wrapped model's state into the base alone, under the names it had before PEFT wrapped it.
void takeAdapterOut(Edit& edit, const Checkpoint& withoutSkips, Adapter& adapter) {
  std::unordered_set<std::string> trained;
  std::unordered_map<std::string, const Replacement*> ordinary;
  for (const Replacement& replacement : adapter.replacements) {
    if (replacement.role == KeyRole::TrainedCopy) trained.insert(replacement.path);
    if (replacement.role != KeyRole::TokenRows) ordinary[replacement.part.name] = &replacement;
  }
  for (int i = 0; i < std::ssize(edit.draft.entries); ++i) {
    Entry& entry = edit.draft.entries[i];
    const auto found = ordinary.find(entry.name);
    if (!withoutSkips.find(entry.name)) {
      edit.drop(i);
    } else if (found == ordinary.end() ||
               (found->second->role == KeyRole::BaseCopy && trained.contains(found->second->path))) {
      edit.consume(i);
    } else {
      entry.name = found->second->path;
    }
  }
  std::erase_if(adapter.replacements, [](const Replacement& other) { return other.role != KeyRole::TokenRows; });
}

void reportUntiedHead(Edit& edit) {
  const HeadAndEmbedding then = findHeadAndEmbedding(edit.input.parts());
  if (!then.tied || edit.draft.entries[then.head].tensor == edit.draft.entries[then.embedding].tensor) return;
  const std::string message =
      tr("The adapter makes {} differ from {}, so the two are no longer tied and both are stored.",
         inQuotes(then.headName), inQuotes(edit.input.entries()[then.embedding].name));
  Json config = edit.draft.config;
  if (setTieFlag(config, false)) return edit.report(Severity::Note, "lora_untied", message, then.headName);
  edit.report(
      Severity::Warning, "lora_untied",
      message + tr(" This model's config.json cannot say so, and transformers before version 5 ties them again."),
      then.headName);
}

void applyMergeLora(Edit& edit) {
  const Path path = edit.text("adapter");
  const bool isOwn = isOwnAdapter(edit.input, path);
  const Checkpoint file = withoutSkipped(edit, isOwn ? edit.input : openAdapterFile(path));
  Adapter adapter = readAdapter(file);
  if (!adapter.problem.empty()) throw Error("{}", adapter.problem);
  if (isOwn) takeAdapterOut(edit, file, adapter);

  applyReplacements(edit, adapter);
  applyFactors(edit, adapter);
  reportUntiedHead(edit);
  for (size_t i = 0; i < edit.draft.entries.size(); ++i) {
    const TensorPtr& tensor = edit.draft.entries[i].tensor;
    edit.matched += tensor && (i >= edit.input.entries().size() || tensor != edit.input.entries()[i].tensor);
  }
}

std::string summariseMergeLora(const Step& step) {
  std::string text = titleOf(plainText(fieldOf(step, "adapter")));
  if (const Json& strength = fieldOf(step, "strength"); strength != 1) text += tr(", strength {}", plainText(strength));
  return text;
}

}  // namespace

const StepKind& mergeLoraStep() {
  static const StepKind kKind{
      "merge_lora",
      tr("Merge LoRA"),
      tr("Adds a LoRA or DoRA adapter in float32, and rounds once, to the type finally written."),
      {{"adapter", tr("Adapter"), FieldType::Location, tr("Its folder or file")},
       {"strength", tr("Strength"), FieldType::Number, "1", false, 1},
       {"alpha", tr("Alpha"), FieldType::Number, tr("The adapter's, if it has one"), false},
       {"skip", tr("Leave out"), FieldType::Patterns, "lora_te*", false}},
      applyMergeLora,
      summariseMergeLora};
  return kKind;
}

}  // namespace weighbridge
