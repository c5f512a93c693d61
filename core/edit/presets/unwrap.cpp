#include "core/edit/pattern.h"
#include "core/edit/presets/preset.h"

namespace weighbridge {
namespace {

constexpr const char* kOptimizerState = R"(re:(optim[^.]*|opt|opt_state[^.]*)\..*)";

bool holdsAnOptimizer(const Checkpoint& checkpoint) {
  // Before its first step, and in plain SGD, an optimizer has settings and no tensors.
  const Pattern optimizer(kOptimizerState);
  return anyNameMatches(checkpoint, kOptimizerState) ||
         std::ranges::any_of(checkpoint.metadata(),
                             [&](const MetadataEntry& entry) { return optimizer.matches(entry.key + "."); });
}

/// The key under which a training checkpoint holds the model, with its dot; empty if there is none.
std::string weightsPrefix(const Checkpoint& checkpoint) {
  for (const std::string prefix : {"state_dict.", "model_state_dict.", "model_state."}) {
    if (anyNameMatches(checkpoint, prefix + "*")) return prefix;
  }
  // With a head beside it, "model." is part of the names.
  if (!holdsAnOptimizer(checkpoint) || checkpoint.find("lm_head.weight")) return {};
  for (const std::string prefix : {"model.", "module.", "net."}) {
    if (anyNameMatches(checkpoint, prefix + "*")) return prefix;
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
    const auto isOutside = [&](const Entry& entry) { return !entry.name.starts_with(prefix); };
    if (std::ranges::any_of(expansion.result().entries(), isOutside))
      expansion.add({"keep", {{"match", prefix + "*"}}});
    rename(prefix + "*", "*");
  } else if (expansion.has(kOptimizerState)) {
    expansion.add({"drop", {{"match", kOptimizerState}}});
  }
  // Wrappers nest a few deep; the bound is against a name made of nothing else.
  constexpr int kMostWrappers = 32;
  for (int i = 0; i < kMostWrappers; ++i) {
    if (!rename("module.*", "*") && !rename("_orig_mod.*", "*") && !rename("*._orig_mod.*", "*.*")) break;
  }
  if (expansion.steps.empty()) expansion.warnings.emplace_back("There is nothing to unwrap.");
}

}  // namespace

const Preset& unwrapPreset() {
  static const Preset kPreset{"unwrap",
                              "Unwrap a training checkpoint",
                              "Keeps the model's weights, and removes 'module.' and '_orig_mod.' from their names.",
                              "",
                              isWrapped,
                              expandUnwrap};
  return kPreset;
}

}  // namespace weighbridge
