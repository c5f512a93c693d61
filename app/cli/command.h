#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge::cli {

enum class ExitCode { NothingFound = 0, Found = 1, NotDone = 2 };

/// An option if its name starts with "--", and then a switch if it has no value name; otherwise a positional.
struct Argument {
  std::string name;
  std::string valueName;
  std::string help;
};

/// A command line that has been parsed.
struct Invocation {
  /// Name and value, in the order typed.
  std::vector<std::pair<std::string, std::string>> arguments;

  std::vector<std::string> all(std::string_view name) const;
  /// The last one given.
  std::optional<std::string> text(std::string_view name) const;
  bool has(std::string_view name) const { return text(name).has_value(); }
  /// These throw for a value that is no number or is out of range.
  std::optional<double> number(std::string_view name, double least) const;
  std::optional<int64_t> integer(std::string_view name, int64_t least, int64_t most) const;
};

struct Command {
  std::string name;
  std::string help;
  /// Besides --json and the edit options, which every command takes.
  std::vector<Argument> arguments;
  ExitCode (*run)(const Invocation& invocation, Progress& progress);
};

const Command& listCommand();
const Command& statsCommand();
const Command& showCommand();
const Command& checkCommand();
const Command& diffCommand();
const Command& suggestCommand();
const Command& convertCommand();

std::span<const Command* const> allCommands();

}  // namespace weighbridge::cli
