#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/edit.h"
#include "core/edit/kinship.h"
#include "core/edit/steps/steps.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

/// Makes an existing entry an alias, and says what was discarded.
std::string replaceWithAlias(Edit& edit, const Entry& alias, const Entry& target) {
  const std::vector<int> both{edit.input.indexOf(alias), edit.input.indexOf(target)};
  if (alias.tensor->shape() != target.tensor->shape() && alias.tensor->dtype() != DType::Unknown) {
    throw TensorsError(
        tr("{} is {} and {} is {}; only tensors of one shape can be tied.", inQuotes(alias.name),
           formatShape(alias.tensor->shape()), inQuotes(target.name), formatShape(target.tensor->shape())),
        both);
  }
  if (alias.tensor != target.tensor) edit.refuseQuantized(both);
  const Kinship kinship = kinshipOf(target.tensor, alias.tensor, edit.progress);
  const std::string& differing = kinship.difference;
  if (!differing.empty() && !edit.flag("discard")) {
    throw TensorsError(tr("{} and {} are {}. Set 'discard' to give up the values of {}.", inQuotes(alias.name),
                          inQuotes(target.name), kinship.describe(), inQuotes(alias.name)),
                       both);
  }
  // Names that were tied to the alias come along, unless that would change their values.
  for (Entry& entry : edit.draft.entries) {
    if (entry.name == alias.name || (differing.empty() && entry.tensor == alias.tensor && entry.name != target.name)) {
      entry.tensor = target.tensor;
      entry.isAlias = true;
    }
  }
  if (alias.tensor == target.tensor) edit.draft.entries[both.back()].isAlias = false;
  return differing;
}

void applyTie(Edit& edit) {
  const std::string aliasName = edit.text("alias");
  const std::string targetName = edit.text("to");
  const Entry* target = edit.input.find(targetName);
  if (!target) throw NothingMatched("There is no tensor {} to tie to.", inQuotes(targetName));
  if (aliasName.empty()) throw Error("The alias needs a name.");
  if (aliasName == targetName) throw Error("{} cannot be tied to itself.", inQuotes(aliasName));
  edit.matched = 1;
  const Entry* alias = edit.input.find(aliasName);
  if (!alias) {
    edit.refuseQuantized({edit.input.indexOf(*target)});
    edit.draft.entries.push_back({aliasName, target->tensor, true, target->file});
    edit.note = tr("Adds a name; takes no space");
    return;
  }
  const std::string differing = replaceWithAlias(edit, *alias, *target);
  const auto holdsOldTensor = [&](const Entry& entry) { return entry.tensor == alias->tensor; };
  const int64_t saved = std::ranges::any_of(edit.draft.entries, holdsOldTensor) ? 0 : alias->tensor->bytes();
  edit.note =
      alias->tensor == target->tensor
          ? tr("Already tied")
          : tr("{}; saves {}", differing.empty() ? tr("Values are equal") : tr("Discards values: {}", differing),
               formatBytes(saved));
}

std::string summariseTie(const Step& step) {
  return fmt::format("{} ⇄ {}", plainText(fieldOf(step, "alias")), plainText(fieldOf(step, "to")));
}

void applyUntie(Edit& edit) {
  std::vector<int> aliases = edit.match("match");
  std::erase_if(aliases, [&](int index) { return !edit.input.entries()[index].isAlias; });
  if (aliases.empty()) throw NothingMatched("No alias matches {}.", listSome(textsOf(edit.field("match"))));
  edit.refuseQuantized(aliases);
  int64_t added = 0;
  for (const int index : aliases) {
    Entry& entry = edit.draft.entries[index];
    entry.tensor = copyOf(entry.tensor);
    added += entry.tensor->bytes();
  }
  edit.matched = std::ssize(aliases);
  edit.note = tr("Adds {}", formatBytes(added));
}

}  // namespace

const StepKind& tieStep() {
  static const StepKind kKind{"tie",
                              tr("Tie"),
                              tr("Makes a name an alias of another tensor, which is then stored once."),
                              {{"alias", tr("Alias"), FieldType::Name, "lm_head.weight"},
                               {"to", tr("To"), FieldType::Name, "model.embed_tokens.weight"},
                               {"discard", tr("Discard differing values"), FieldType::Flag, "", false, false}},
                              applyTie,
                              summariseTie};
  return kKind;
}

const StepKind& untieStep() {
  static const StepKind kKind{"untie",
                              tr("Untie"),
                              tr("Gives the aliases that match their own copy of the data."),
                              {{"match", tr("Match"), FieldType::Patterns, "lm_head.weight"}},
                              applyUntie,
                              summariseMatch};
  return kKind;
}

}  // namespace weighbridge
