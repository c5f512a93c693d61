#include "app/cli/edit_options.h"

#include "core/base/text.h"
#include "core/edit/evaluation.h"
#include "core/edit/pattern.h"
#include "core/formats/open.h"

namespace weighbridge::cli {
namespace {

struct EditOption {
  Argument argument;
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

Recipe recipeOf(const Invocation& invocation) {
  Recipe recipe;
  std::string_view previous;
  for (const auto& [name, value] : invocation.arguments) {
    for (const EditOption& option : editOptions()) {
      if (option.argument.name != name) continue;
      if (name == "--keep" && previous == name) {
        recipe.back().fields["match"].push_back(value);
      } else {
        option.addSteps(value, recipe);
      }
      previous = name;
    }
  }
  return recipe;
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
    for (const Field& field : kind->fields) {
      fields.push_back(field.required ? std::string(field.name) : fmt::format("[{}]", field.name));
    }
    help += fmt::format("\n  {} {}\n      {}", kind->op, fmt::join(fields, " "), kind->help);
  }
  return help;
}

Checkpoint openEdited(const Invocation& invocation, std::string_view name, Progress& progress) {
  const Recipe recipe = recipeOf(invocation);
  return applyRecipe(openCheckpoint(*invocation.text(name)), recipe, progress);
}

}  // namespace weighbridge::cli
