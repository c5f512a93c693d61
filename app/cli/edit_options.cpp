#include "app/cli/edit_options.h"

#include "core/base/text.h"
#include "core/edit/evaluation.h"
#include "core/edit/pattern.h"
#include "core/edit/presets/preset.h"
#include "core/formats/open.h"

namespace weighbridge::cli {
namespace {

struct EditOption {
  Argument argument;
  /// Null for a preset, whose steps depend on the checkpoint.
  void (*addSteps)(const std::string& value, Recipe& recipe);
};

/// Splits at the first '=' that no backslash escapes.
std::pair<std::string, std::string> splitAssignment(const std::string& text, std::string_view usage) {
  for (size_t i = 0; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == '=') return {text.substr(0, i), text.substr(i + 1)};
  }
  throw Error("{} has no '='. Write {}.", inQuotes(text), usage);
}

const std::vector<EditOption>& editOptions() {
  static const std::vector<EditOption> kOptions{
      {{"--recipe", "FILE", "Apply a saved recipe"},
       [](const std::string& path, Recipe& recipe) {
         std::ranges::move(loadRecipe(path), std::back_inserter(recipe));
       }},
      {{"--preset", "NAME[=ARG]", "Apply a preset, from the list below"}, nullptr},
      {{"--step", "JSON", "Apply one step of a recipe"},
       [](const std::string& text, Recipe& recipe) { recipe.push_back(parseStep(text, "--step")); }},
      {{"--keep", "PATTERN", "Keep only what matches; several in a row form one list"},
       [](const std::string& pattern, Recipe& recipe) {
         recipe.push_back({"keep", {{"match", Json::array({pattern})}}});
       }},
      {{"--drop", "PATTERN", "Drop what matches"},
       [](const std::string& pattern, Recipe& recipe) { recipe.push_back({"drop", {{"match", pattern}}}); }},
      {{"--strip-prefix", "TEXT", "Remove this literal text from the names that start with it"},
       [](const std::string& prefix, Recipe& recipe) {
         recipe.push_back({"rename", {{"from", Pattern::escape(prefix) + "*"}, {"to", "*"}}});
       }},
      {{"--rename", "FROM=TO", "Rename what matches, as in 'blocks.{n}.*=layers.{n}.*'"},
       [](const std::string& text, Recipe& recipe) {
         const auto [from, to] = splitAssignment(text, "--rename FROM=TO");
         recipe.push_back({"rename", {{"from", from}, {"to", to}}});
       }},
      {{"--tie", "ALIAS=STORED", "Make ALIAS another name for STORED"},
       [](const std::string& text, Recipe& recipe) {
         const auto [alias, stored] = splitAssignment(text, "--tie ALIAS=STORED");
         recipe.push_back({"tie", {{"alias", alias}, {"to", stored}}});
       }},
      {{"--dtype", "DTYPE", "Cast the floating tensors, as in 'BF16' or 'float16'"},
       [](const std::string& dtype, Recipe& recipe) { recipe.push_back({"cast", {{"dtype", dtype}}}); }},
      {{"--lora", "PATH", "Merge a LoRA adapter"},
       [](const std::string& path, Recipe& recipe) { recipe.push_back({"merge_lora", {{"adapter", path}}}); }},
  };
  return kOptions;
}

/// Steps, and then the preset that is to look at their result, if any.
struct Stage {
  Recipe recipe;
  std::optional<std::string> preset;
};

std::vector<Stage> stagesOf(const Invocation& invocation) {
  std::vector<Stage> stages(1);
  std::string_view previous;
  for (const auto& [name, value] : invocation.arguments) {
    for (const EditOption& option : editOptions()) {
      if (option.argument.name != name) continue;
      if (!option.addSteps) {
        stages.back().preset = value;
        stages.emplace_back();
      } else if (name == "--keep" && previous == name) {
        stages.back().recipe.back().fields["match"].push_back(value);
      } else {
        option.addSteps(value, stages.back().recipe);
      }
      previous = name;
    }
  }
  return stages;
}

Checkpoint withWarnings(const Checkpoint& checkpoint, const std::vector<std::string>& warnings) {
  if (warnings.empty()) return checkpoint;
  Draft draft = checkpoint.parts();
  for (const std::string& warning : warnings) draft.findings.push_back({Severity::Warning, "preset", warning});
  return Checkpoint(std::move(draft));
}

}  // namespace

std::vector<Argument> editArguments() {
  std::vector<Argument> arguments;
  std::ranges::transform(editOptions(), std::back_inserter(arguments), &EditOption::argument);
  return arguments;
}

std::string editHelp() {
  std::string help =
      "A pattern matches a whole name: * is any text, {x} any text without a dot; re: starts an RE2 expression.\n\n"
      "Steps of a recipe:";
  for (const StepKind* kind : allStepKinds()) {
    std::vector<std::string> fields;
    fields.reserve(kind->fields.size());
    for (const Field& field : kind->fields) {
      fields.push_back(field.required ? std::string(field.name) : fmt::format("[{}]", field.name));
    }
    help += fmt::format("\n  {} {}\n      {}", kind->op, fmt::join(fields, " "), kind->help);
  }
  help += "\n\nPresets:";
  for (const Preset* preset : allPresets()) {
    help += fmt::format("\n  {}{}{}\n      {}", preset->name, preset->argument.empty() ? "" : "=", preset->argument,
                        preset->help);
  }
  return help;
}

Checkpoint applyEdits(const Invocation& invocation, Checkpoint checkpoint, Progress& progress) {
  int stepCount = 0;
  const auto apply = [&](const Recipe& recipe) {
    checkpoint = applyRecipe(std::move(checkpoint), recipe, progress, stepCount);
    stepCount += std::ssize(recipe);
  };
  for (const auto& [recipe, preset] : stagesOf(invocation)) {
    apply(recipe);
    if (!preset) continue;
    const Expansion expansion = expandPreset(checkpoint, *preset, progress);
    apply(expansion.steps);
    checkpoint = withWarnings(checkpoint, expansion.warnings);
  }
  return checkpoint;
}

Checkpoint openEdited(const Invocation& invocation, std::string_view name, Progress& progress) {
  return applyEdits(invocation, openCheckpoint(*invocation.text(name)), progress);
}

}  // namespace weighbridge::cli
