#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/config_upkeep.h"
#include "core/edit/edit.h"
#include "core/edit/evaluation.h"
#include "core/edit/fit.h"
#include "core/edit/kinship.h"
#include "core/edit/steps/steps.h"
#include "core/formats/open.h"

// The steps that take something from a second checkpoint.
namespace weighbridge {
namespace {

/// Adds the entry, or puts it in the place of its namesake, whose data is then accounted for as dropped.
void bringIn(Edit& edit, Entry entry) {
  const Entry* old = edit.input.find(entry.name);
  if (old && edit.draft.entries[edit.input.indexOf(*old)].tensor) edit.drop(edit.input.indexOf(*old));
  edit.draft.entries.push_back({std::move(entry.name), std::move(entry.tensor), entry.isAlias});
}

/// Tensors that are not even listed cannot be asked for, so taking the rest would leave them out in silence.
Checkpoint openWhole(const Path& path) {
  Checkpoint checkpoint = openCheckpoint(path);
  if (!checkpoint.origin().incomplete.empty()) throw Error("{}", checkpoint.origin().incomplete);
  return checkpoint;
}

void applyGraft(Edit& edit) {
  const Checkpoint donor = openWhole(edit.text("from"));
  const std::vector<int> taken = Quantization(donor).withCompanions(edit.matchIn(donor, "match"));
  std::vector<int> replaced;
  for (const int index : taken) {
    if (const Entry* old = edit.input.find(donor.entries()[index].name)) replaced.push_back(edit.input.indexOf(*old));
  }
  for (const int index : edit.quantization().withCompanions(replaced)) edit.drop(index);
  for (const int index : taken) bringIn(edit, donor.entries()[index]);
  edit.note = tr("Adds {}, replaces {}", formatExact(std::ssize(taken) - std::ssize(replaced)),
                 formatExact(std::ssize(replaced)));
}

std::string summariseGraft(const Step& step) {
  return tr("{} from {}", summariseMatch(step), titleOf(plainText(fieldOf(step, "from"))));
}

/// "2 tensors missing: 'a', 'b'."
std::string listWith(const Fit& fit, FitStatus status, std::string_view what) {
  const std::vector<std::string> names = fit.namesOf(status);
  return names.empty() ? "" : fmt::format("{} {}: {}.", counted(std::ssize(names), "tensor"), what, listSome(names));
}

void reportMisfits(Edit& edit, const Fit& fit) {
  const std::string missing = listWith(fit, FitStatus::Missing, tr("missing"));
  const std::string mismatched = listWith(fit, FitStatus::Mismatched, tr("of the wrong shape"));
  if (edit.flag("strict") && !fit.loads()) {
    throw Error("It does not fit the reference. {}{}{}", missing, missing.empty() || mismatched.empty() ? "" : " ",
                mismatched);
  }
  const std::string remedy = edit.flag("fill") ? tr(" Taken from the reference instead.") : tr(" Left out.");
  if (!missing.empty()) edit.report(Severity::Warning, "missing", missing + remedy);
  if (!mismatched.empty()) edit.report(Severity::Warning, "mismatched", mismatched + remedy);
  if (const std::string extra = listWith(fit, FitStatus::Unexpected, tr("not in the reference")); !extra.empty()) {
    edit.report(Severity::Warning, "unexpected", extra + tr(" Left out."));
  }
}

void tieAsReferenceDoes(Edit& edit, const Fit& fit) {
  for (const auto& [alias, stored] : pairsTiedByReference(fit)) {
    const Entry& target = edit.input.entries()[stored];
    Entry& entry = edit.draft.entries[alias];
    const Kinship kinship = kinshipOf(target.tensor, entry.tensor, edit.progress);
    if (kinship.difference.empty()) {
      entry.tensor = target.tensor;
      entry.isAlias = true;
      edit.draft.entries[stored].isAlias = false;
    } else {
      edit.report(Severity::Warning, "not_tied",
                  tr("The reference ties {} to {}, but here they are {}. Both are kept.", inQuotes(entry.name),
                     inQuotes(target.name), kinship.describe()),
                  entry.name);
    }
  }
}

/// Gives each name that is still empty the data of a name that the reference ties to it, or else, with `fill`, the
/// reference's own.
void fillGaps(Edit& edit, const Fit& fit) {
  std::unordered_map<TensorPtr, TensorPtr> supplied;
  std::vector<const Entry*> gaps;
  for (const Entry& wanted : fit.reference.entries()) {
    const Entry* entry = edit.input.find(wanted.name);
    if (entry && fit.statuses[edit.input.indexOf(*entry)] == FitStatus::Fits) {
      supplied.try_emplace(wanted.tensor, entry->tensor);
    } else {
      gaps.push_back(&wanted);
    }
  }
  const Quantization ofReference(fit.reference);
  for (const Entry* wanted : gaps) {
    if (const auto tied = supplied.find(wanted->tensor); tied != supplied.end()) {
      bringIn(edit, {wanted->name, tied->second, true});
    } else if (edit.flag("fill")) {
      const int owner = ofReference.ownerOf(fit.reference.indexOf(*wanted));
      if (owner >= 0 && supplied.contains(fit.reference.entries()[owner].tensor)) {
        throw Error("{} would come from the reference, and scale a weight that does not.", inQuotes(wanted->name));
      }
      bringIn(edit, *wanted);
    }
  }
}

void applyConform(Edit& edit) {
  const Fit fit(edit.input, openWhole(edit.text("reference")));
  edit.matched = std::ranges::count(fit.statuses, FitStatus::Fits);
  reportMisfits(edit, fit);
  if (edit.matched == 0) {
    throw NothingMatched("No tensor has a name and shape that {} has. Rename them first.",
                         inQuotes(edit.text("reference")));
  }
  for (int i = 0; i < std::ssize(fit.statuses); ++i) {
    if (fit.statuses[i] == FitStatus::Fits) continue;
    const int owner = edit.quantization().ownerOf(i);
    if (owner >= 0 && fit.statuses[owner] == FitStatus::Fits) edit.refuseQuantized({owner});
    edit.drop(i);
  }
  tieAsReferenceDoes(edit, fit);
  fillGaps(edit, fit);
  const int64_t gaps = fit.countOf(FitStatus::Missing) + fit.countOf(FitStatus::Mismatched);
  edit.note =
      gaps == 0 ? tr("Everything fits") : formatExact(gaps) + (edit.flag("fill") ? tr(" filled in") : tr(" left out"));
  if (edit.draft.origin.sideFiles.empty() && fit.reference.config().is_object()) {
    adoptSideFiles(edit.draft, fit.reference, !edit.quantization().empty() || edit.flag("fill"));
    edit.note += tr("; takes its config and any tokenizer");
  }
}

std::string summariseConform(const Step& step) {
  return tr("to {}{}{}", titleOf(plainText(fieldOf(step, "reference"))),
            fieldOf(step, "fill") == true ? tr(", filled from it") : "",
            fieldOf(step, "strict") == true ? tr(", strictly") : "");
}

}  // namespace

const StepKind& graftStep() {
  static const StepKind kKind{"graft",
                              tr("Graft"),
                              tr("Takes the tensors that match from another checkpoint, adding or replacing."),
                              {{"from", tr("From"), FieldType::Location, tr("another checkpoint")},
                               {"match", tr("Match"), FieldType::Patterns, "mtp.*"}},
                              applyGraft,
                              summariseGraft};
  return kKind;
}

const StepKind& conformStep() {
  static const StepKind kKind{
      "conform",
      tr("Conform"),
      tr("Keeps what has the reference's name and shape, restores its ties, and reports the rest."),
      {{"reference", tr("Reference"), FieldType::Location, tr("the model to load into")},
       {"fill", tr("Fill gaps from the reference"), FieldType::Flag, "", false, false},
       {"strict", tr("Refuse if there are gaps"), FieldType::Flag, "", false, false}},
      applyConform,
      summariseConform};
  return kKind;
}

}  // namespace weighbridge
