#include "core/edit/suggest/suggestions.h"

#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/generalise.h"
#include "core/edit/kinship.h"
#include "core/edit/presets/packed_modules.h"
#include "core/edit/quantized.h"
#include "core/edit/suggest/gguf_rows.h"
#include "core/edit/suggest/glimpse.h"
#include "core/edit/suggest/rename_rules.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

class Adviser {
 public:
  Adviser(const Checkpoint& checkpoint, Checkpoint reference, Progress& progress)
      : current_(checkpoint), reference_(std::move(reference)), progress_(progress) {}

  const Advice& unwrap() {
    const auto staysWrapped = [&](const Entry& entry) {
      return entry.name.starts_with("model.") && reference_.find(entry.name);
    };
    if (std::ranges::none_of(current_.entries(), staysWrapped) && unwrapPreset().suits(current_) &&
        !unwrapPreset().suits(reference_)) {
      tryTo(tr("Unwrap this training checkpoint, keeping only the weights under their own names."),
            [](Expansion& steps) { unwrapPreset().expand(steps, ""); });
    }
    return advice_;
  }

  Advice advise() {
    const bool fromGguf = hasGgufLayout(current_);
    const bool toGguf = hasGgufLayout(reference_);
    unwrap();
    if (fromGguf && !toGguf) {
      suggest(tr("Undo GGUF's order of the rows in 'attn_q' and 'attn_k'."),
              [&](Expansion& steps) { addGgufRowOrder(steps, current_, true); });
    }
    applyScales();
    repack();
    rename();
    if (toGguf && !fromGguf) {
      suggest(tr("Put the rows of 'attn_q' and 'attn_k' in GGUF's order."),
              [&](Expansion& steps) { addGgufRowOrder(steps, reference_, false); });
    }
    tie();
    dropTheRest();
    return std::move(advice_);
  }

 private:
  void suggest(std::string text, const std::function<void(Expansion&)>& write) {
    Expansion expansion(current_, progress_);
    write(expansion);
    if (expansion.steps.empty()) return;
    current_ = expansion.result();
    advice_.suggestions.push_back({std::move(text), std::move(expansion.steps)});
  }

  /// Steps that turn out to fail become a doubt, and the rest of the advice stands.
  void tryTo(const std::string& text, const std::function<void(Expansion&)>& write) {
    try {
      suggest(text, write);
    } catch (const Error& error) {
      doubt("not_possible", tr("{} But: {}", text, error.what()));
    }
  }
  void tryTo(const std::string& text, const Step& step) {
    tryTo(text, [&](Expansion& steps) { steps.add(step); });
  }
  void doubt(std::string code, std::string message) {
    advice_.doubts.push_back({Severity::Warning, std::move(code), std::move(message)});
  }

  void applyScales() {
    const Quantization ours(current_);
    bool anyScaled = false;
    for (int i = 0; i < std::ssize(current_.entries()); ++i)
      anyScaled |= ours.weightAt(i) && ours.weightAt(i)->scale >= 0;
    if (!anyScaled || !Quantization(reference_).empty()) return;
    tryTo(tr("Cast to BF16, which applies the FP8 scales that the reference has no place for."),
          Step{"cast", {{"dtype", "BF16"}}});
  }

  void repack() {
    const auto onlyIn = [](const Checkpoint& a, const Checkpoint& b, const char* pattern) {
      return anyNameMatches(a, pattern) && !anyNameMatches(b, pattern);
    };
    const Json& config = headCountsFor(current_.config(), "") ? Json(current_.config()) : reference_.config();
    if (onlyIn(current_, reference_, "*.qkv_proj.weight")) {
      tryTo(tr("Split 'qkv_proj' into 'q_proj', 'k_proj' and 'v_proj'."),
            [&](Expansion& steps) { addQkvSplit(steps, config, {"weight", "bias"}); });
    } else if (onlyIn(reference_, current_, "*.qkv_proj.weight")) {
      tryTo(tr("Fuse 'q_proj', 'k_proj' and 'v_proj' into 'qkv_proj'."),
            [](Expansion& steps) { addQkvFuse(steps, {"weight", "bias"}); });
    }
    if (onlyIn(current_, reference_, "*.gate_up_proj.weight")) {
      tryTo(tr("Split 'gate_up_proj' into 'gate_proj' and 'up_proj'."), addGateUpSplit);
    } else if (onlyIn(reference_, current_, "*.gate_up_proj.weight")) {
      tryTo(tr("Fuse 'gate_proj' and 'up_proj' into 'gate_up_proj'."), addGateUpFuse);
    }
  }

  void rename() {
    const Fit fit(current_, reference_);
    if (fit.loads() && fit.countOf(FitStatus::Unexpected) == 0) return;
    const Matching matching = matchMisfits(fit, progress_);
    const auto fixes = [&](size_t count) {
      return tr("Fixes {}{}.", count > 1 && count == matching.matches.size() ? tr("all ") : "", formatExact(count));
    };
    for (const RenameRule& rule : renameRulesFor(fit, matching, progress_)) {
      const Json& fields = rule.step.fields;
      tryTo(tr("Rename {} to {}{}. {}", inQuotes(plainText(fields["from"])), inQuotes(plainText(fields["to"])),
               fields.contains("transpose") ? tr(" and transpose") : "", fixes(rule.matches.size())),
            rule.step);
    }
    transposeInPlace(fit, matching);
    for (const auto& [names, wantedNames] : matching.ambiguities) {
      doubt("ambiguous", tr("Undecided, since names, shapes and values allow either: {} could become {}. Add a "
                            "rename step that says which.",
                            listSome(names, 4), listSome(wantedNames, 4)));
    }
    isUndecided_ = !matching.ambiguities.empty();
  }

  /// Transposes what has the right name already, and flags the matrices whose layout the shapes do not settle.
  void transposeInPlace(const Fit& fit, const Matching& matching) {
    std::vector<std::string> turned;
    std::vector<char> renamed(fit.statuses.size());
    for (const Match& match : matching.matches) {
      const std::string& name = reference_.entries()[match.wanted].name;
      renamed[match.entry] = name != fit.checkpoint.entries()[match.entry].name;
      if (match.transposed && !renamed[match.entry]) turned.push_back(name);
    }
    const auto isOblong = [&](const Match& match) {
      const Entry& wanted = reference_.entries()[match.wanted];
      return wanted.tensor->rank() == 2 && !isSquare(*wanted.tensor) && roleOf(wanted.name) != Role::Embedding;
    };
    const bool anyTransposed = std::ranges::any_of(matching.matches, &Match::transposed);
    const bool layoutIsKnown = !anyTransposed && std::ranges::any_of(matching.matches, isOblong);
    const bool valuesAreAlike = std::ranges::any_of(matching.matches, &Match::byValues);
    // Their rows are put in order by a later suggestion.
    const bool hasGgufNames = hasGgufLayout(reference_);
    std::vector<std::string> squares;
    std::vector<std::string> unlike;
    for (const Match& match : matching.matches) {
      const Entry& wanted = reference_.entries()[match.wanted];
      if (match.byValues || !renamed[match.entry] || wanted.tensor->rank() != 2) continue;
      const std::string& name = fit.checkpoint.entries()[match.entry].name;
      const bool isOnlyWrapped = !anyTransposed && (endsInParts(name, wanted.name) || endsInParts(wanted.name, name));
      if (isSquare(*wanted.tensor) && !layoutIsKnown && !isOnlyWrapped) {
        squares.push_back(wanted.name);
      } else if (valuesAreAlike && !hasGgufNames) {
        unlike.push_back(wanted.name);
      }
    }
    for (int i = 0; anyTransposed && i < std::ssize(fit.statuses); ++i) {
      const Entry& entry = fit.checkpoint.entries()[i];
      if (fit.statuses[i] != FitStatus::Fits || renamed[i] || !isSquare(*entry.tensor)) continue;
      const Glimpse ours(*entry.tensor);
      const Glimpse theirs(*reference_.find(entry.name)->tensor);
      if (ours.resemblance(theirs, false) == 0)
        (ours.resemblance(theirs, true) > 0 ? turned : squares).push_back(entry.name);
    }
    if (const auto patterns = patternsOf(turned); !patterns.empty()) {
      tryTo(tr("Transpose {}. Fixes {}.", listSome(patterns), formatExact(std::ssize(turned))),
            Step{"transpose", {{"match", matchField(patterns)}}});
    }
    if (const auto patterns = patternsOf(squares); !patterns.empty()) {
      doubt("square_matrix", tr("Neither shapes nor values tell whether these square matrices need transposing, "
                                "so they are left as they are: {}.",
                                listSome(patterns, 8)));
    }
    if (const auto patterns = patternsOf(unlike); !patterns.empty()) {
      doubt("unlike_values", tr("Matched by name and shape alone, while other tensors resemble the reference's; "
                                "their rows may be in another order: {}.",
                                listSome(patterns, 8)));
    }
  }

  static bool isSquare(const Tensor& tensor) {
    return tensor.rank() == 2 && tensor.shape()[0] == tensor.shape()[1] && tensor.shape()[0] > 1;
  }

  std::vector<std::string> patternsOf(const std::vector<std::string>& names) const {
    std::vector<int> entries;
    for (const std::string& name : names) {
      if (const Entry* entry = current_.find(name)) entries.push_back(current_.indexOf(*entry));
    }
    return entries.empty() ? std::vector<std::string>() : patternsFor(current_, entries);
  }

  void suggestTie(const std::string& alias, const std::string& stored, std::string_view reason) {
    tryTo(tr("Tie {} to {}, {}.", inQuotes(alias), inQuotes(stored), reason),
          Step{"tie", {{"alias", alias}, {"to", stored}}});
  }

  void tie() {
    const Fit fit(current_, reference_);
    const std::vector<Entry>& entries = fit.checkpoint.entries();
    for (const auto& [wanted, entry] : fit.restored) {
      suggestTie(reference_.entries()[wanted].name, entries[entry].name, tr("as the reference does"));
    }
    for (const auto& [alias, stored] : pairsTiedByReference(fit)) {
      const Kinship kinship = kinshipOf(entries[stored].tensor, entries[alias].tensor, progress_);
      if (!kinship.difference.empty()) {
        doubt("not_tied", tr("The reference ties {} to {}, but here they are {}.", inQuotes(entries[alias].name),
                             inQuotes(entries[stored].name), kinship.describe()));
      } else if (!kinship.tied) {
        suggestTie(entries[alias].name, entries[stored].name, tr("as the reference does; the values are equal"));
      }
    }
    for (const int index : isUndecided_ ? std::vector<int>() : fit.missing) {
      const Entry& wanted = reference_.entries()[index];
      const bool isHead = isTokenHead(wanted.name);
      if (!isHead && !isTokenEmbedding(wanted.name)) continue;
      const auto twin = std::ranges::find_if(entries, [&](const Entry& entry) {
        return entry.tensor->shape() == wanted.tensor->shape() && (isHead ? isTokenEmbedding : isTokenHead)(entry.name);
      });
      if (twin != entries.end())
        suggestTie(wanted.name, twin->name, tr("since a model that ties them often saves only one"));
    }
  }

  /// While something is missing, what is left over may be just that under a name that was not recognised.
  void dropTheRest() {
    const Fit fit(current_, reference_);
    const std::vector<std::string> missing = fit.namesOf(FitStatus::Missing);
    const std::vector<std::string> extra = fit.namesOf(FitStatus::Unexpected);
    if (!missing.empty() && !isUndecided_) {
      doubt("missing", tr("No tensor was found for {} of the reference: {}.", counted(std::ssize(missing), "name"),
                          listSome(patternsFor(reference_, fit.missing))));
    }
    if (const std::vector<std::string> wrong = fit.namesOf(FitStatus::Mismatched); !wrong.empty()) {
      doubt("mismatched", tr("No step gives {} the right shape: {}.", counted(std::ssize(wrong), "tensor"),
                             fit.describeMismatch(*current_.find(wrong.front()))));
    }
    if (extra.empty() || !missing.empty()) return;
    const std::vector<std::string> patterns = patternsOf(extra);
    tryTo(tr("Drop {}: the reference has no place for {}.", listSome(patterns), counted(std::ssize(extra), "tensor")),
          Step{"drop", {{"match", matchField(patterns)}}});
  }

  Checkpoint current_;
  Checkpoint reference_;
  Progress& progress_;
  Advice advice_;
  bool isUndecided_ = false;
};

}  // namespace

Recipe Advice::recipe() const {
  Recipe all;
  for (const Suggestion& suggestion : suggestions) std::ranges::copy(suggestion.steps, std::back_inserter(all));
  return all;
}

Advice suggestUnwrapping(const Checkpoint& checkpoint, Progress& progress) {
  return Adviser(checkpoint, Checkpoint(), progress).unwrap();
}

Advice suggestFit(const Checkpoint& checkpoint, const Checkpoint& reference, Progress& progress) {
  return Adviser(checkpoint, reference, progress).advise();
}

}  // namespace weighbridge
