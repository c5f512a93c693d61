#pragma once

#include "app/cli/command.h"

namespace weighbridge::cli {

std::vector<Argument> editArguments();
/// Patterns and the ops of a recipe, for the end of --help.
std::string editHelp();

Checkpoint applyEdits(const Invocation& invocation, Checkpoint checkpoint, Progress& progress);
/// Opens the positional `name` and applies the edit options to it.
Checkpoint openEdited(const Invocation& invocation, std::string_view name, Progress& progress);

}  // namespace weighbridge::cli
