#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/edit/recipe.h"

namespace weighbridge {

/// A recipe that is written step by step, each in view of what the earlier ones have made.
class Expansion {
 public:
  Expansion(Checkpoint input, Progress& progress) : result_(std::move(input)), progress_(progress) {}

  /// Throws if the step fails.
  void add(Step step);
  /// Whether any name, as it is by now, matches.
  bool has(const std::string& pattern) const;
  const Checkpoint& result() const { return result_; }

  Recipe steps;
  std::vector<std::string> warnings;

 private:
  Checkpoint result_;
  Progress& progress_;
};

/// Looks at a checkpoint, and expands to ordinary steps.
struct Preset {
  std::string_view name;
  std::string title;
  std::string help;
  /// "RANK/N"; empty if it takes none.
  std::string_view argument;
  /// Whether it is made for a checkpoint like this one.
  bool (*suits)(const Checkpoint& checkpoint);
  void (*expand)(Expansion& expansion, std::string_view argument);
};

std::span<const Preset* const> allPresets();

/// `request` is NAME or NAME=ARG. Throws an Error that names the preset if it does not apply.
Expansion expandPreset(const Checkpoint& checkpoint, std::string_view request, Progress& progress);

bool anyNameMatches(const Checkpoint& checkpoint, const std::string& pattern);

const Preset& unwrapPreset();
const Preset& fuseQkvPreset();
const Preset& unfuseQkvPreset();
const Preset& tensorParallelPreset();
const Preset& mambaPreset();
const Preset& s4dPreset();
const Preset& lladaPreset();

}  // namespace weighbridge
