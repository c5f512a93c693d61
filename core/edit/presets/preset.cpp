#include "core/edit/presets/preset.h"

#include <array>

#include "core/base/text.h"
#include "core/edit/evaluation.h"
#include "core/edit/pattern.h"

namespace weighbridge {

void Expansion::add(Step step) {
  const StepOutcome outcome = evaluate({result_}, {step}, progress_).steps.front();
  if (!outcome.problem.empty()) throw Error("{}", outcome.problem);
  result_ = outcome.result;
  steps.push_back(std::move(step));
}

bool Expansion::has(const std::string& pattern) const {
  return anyNameMatches(result_, pattern);
}

bool anyNameMatches(const Checkpoint& checkpoint, const std::string& pattern) {
  const Pattern compiled(pattern);
  return std::ranges::any_of(checkpoint.entries(), [&](const Entry& entry) { return compiled.matches(entry.name); });
}

std::span<const Preset* const> allPresets() {
  static const std::array kPresets{&unwrapPreset(), &fuseQkvPreset(), &unfuseQkvPreset(), &tensorParallelPreset(),
                                   &mambaPreset(),  &s4dPreset(),     &lladaPreset()};
  return kPresets;
}

Expansion expandPreset(const Checkpoint& checkpoint, std::string_view request, Progress& progress) {
  const std::string name = lowercase(request.substr(0, request.find('=')));
  const std::string_view argument = request.substr(std::min(request.size(), name.size() + 1));
  std::vector<std::string_view> names;
  for (const Preset* preset : allPresets()) {
    names.push_back(preset->name);
    if (preset->name != name) continue;
    Expansion expansion(checkpoint, progress);
    try {
      if (preset->argument.empty() && !argument.empty()) throw Error("It takes no argument.");
      preset->expand(expansion, argument);
      if (expansion.steps.empty() && expansion.warnings.empty()) {
        throw Error("No tensor has a name that it knows. {}", preset->help);
      }
    } catch (const Error& error) {
      throw Error("Preset {}: {}", inQuotes(name), error.what());
    }
    return expansion;
  }
  throw Error("There is no preset {}. The presets are {}.", inQuotes(name), fmt::join(names, ", "));
}

}  // namespace weighbridge
