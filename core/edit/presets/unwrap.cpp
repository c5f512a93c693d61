#include <set>

#include "core/base/translation.h"
#include "core/edit/pattern.h"
#include "core/edit/presets/preset.h"

namespace weighbridge {
namespace {

constexpr const char* kOptimizerState = R"(re:(optim[^.]*|opt|opt_state[^.]*)\..*)";

/// Before its first step, and in plain SGD, an optimizer has settings and no tensors. These patterns cover them.
std::set<std::string> optimizerSettings(const Checkpoint& checkpoint) {
  const Pattern optimizer(kOptimizerState);
  std::set<std::string> patterns;
  for (const MetadataEntry& entry : checkpoint.metadata()) {
    if (optimizer.matches(entry.key)) patterns.insert(Pattern::escape(entry.key.substr(0, entry.key.find('.'))) + ".*");
  }
  return patterns;
}

bool holdsOnly(const Checkpoint& checkpoint, std::string_view prefix) {
  return std::ranges::all_of(checkpoint.entries(), [&](const Entry& entry) { return entry.name.starts_with(prefix); });
}

/// The key under which a training checkpoint holds the model, with its dot; empty if there is none.
std::string weightsPrefix(const Checkpoint& checkpoint) {
  for (const std::string prefix : {"state_dict.", "model_state_dict.", "model_state."}) {
    if (anyNameMatches(checkpoint, prefix + "*")) return prefix;
  }
  // With a head beside it, "model." is part of the names.
  if (checkpoint.find("lm_head.weight")) return {};
  const bool hasState = anyNameMatches(checkpoint, kOptimizerState);
  if (!hasState && optimizerSettings(checkpoint).empty()) return {};
  for (const std::string prefix : {"model.", "module.", "net."}) {
    // The settings outlive a step that drops the state, after which a part of the weights may be given this prefix.
    const bool isHalfPorted = !hasState && !checkpoint.parts().dropped.empty() && !holdsOnly(checkpoint, prefix);
    if (!isHalfPorted && anyNameMatches(checkpoint, prefix + "*")) return prefix;
  }
  return {};
}

bool isWrapped(const Checkpoint& checkpoint) {
  return !weightsPrefix(checkpoint).empty() || anyNameMatches(checkpoint, kOptimizerState) ||
         anyNameMatches(checkpoint, R"(re:(module|(.*\.)?_orig_mod)\..*)");
}

void expandUnwrap(Expansion& expansion, std::string_view /*argument*/) {
  const auto rename = [&](const std::string& from, const char* to) {
    const bool applies = expansion.has(from);
    if (applies) expansion.add({"rename", {{"from", from}, {"to", to}}});
    return applies;
  };
  if (const std::string prefix = weightsPrefix(expansion.result()); !prefix.empty()) {
    if (!holdsOnly(expansion.result(), prefix)) expansion.add({"keep", {{"match", prefix + "*"}}});
    rename(prefix + "*", "*");
  } else if (expansion.has(kOptimizerState)) {
    expansion.add({"drop", {{"match", kOptimizerState}}});
  }
  if (const auto settings = optimizerSettings(expansion.result()); !settings.empty()) {
    expansion.add({"metadata", {{"remove", settings}}});
  }
  // Wrappers nest a few deep; the bound is against a name made of nothing else.
  constexpr int kMostWrappers = 32;
  for (int i = 0; i < kMostWrappers; ++i) {
    if (!rename("module.*", "*") && !rename("_orig_mod.*", "*") && !rename("*._orig_mod.*", "*.*")) break;
  }
  if (expansion.steps.empty()) expansion.warnings.emplace_back(tr("There is nothing to unwrap."));
}

}  // namespace

const Preset& unwrapPreset() {
  static const Preset kPreset{"unwrap",
                              tr("Unwrap a training checkpoint"),
                              tr("Keeps the model's weights, and removes 'module.' and '_orig_mod.' from their names."),
                              "",
                              isWrapped,
                              expandUnwrap};
  return kPreset;
}

}  // namespace weighbridge
