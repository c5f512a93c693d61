#include "app/cli/arguments.h"

// The one file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include "app/cli/edit_options.h"
#include "core/base/text.h"

namespace weighbridge::cli {
namespace {

CLI::Option* addArgument(CLI::App& app, const Argument& argument, Invocation& invocation) {
  const auto record = [&invocation, name = argument.name](const std::string& value) {
    invocation.arguments.emplace_back(name, value);
  };
  if (!argument.name.starts_with("--")) {
    return app.add_option_function<std::string>(argument.name, record, argument.help)->required()->type_name("");
  }
  if (argument.valueName.empty()) return app.add_flag_callback(argument.name, [record] { record(""); }, argument.help);
  return app.add_option_function<std::string>(argument.name, record, argument.help)
      ->type_name(argument.valueName)
      ->trigger_on_parse();
}

}  // namespace

ParsedArguments parseArguments(int argc, char** argv) {
  ParsedArguments parsed;
  CLI::App app("Inspects, compares and converts model checkpoints.", "weighbridge-cli");
  app.footer("Exit codes: 0 done, nothing found; 1 done, found something; 2 not done, nothing written.");
  app.set_version_flag("--version", "Weighbridge " WEIGHBRIDGE_VERSION);
  app.require_subcommand(0, 1);
  for (const Command* command : allCommands()) {
    CLI::App& subcommand = *app.add_subcommand(command->name, command->help);
    subcommand.callback([&parsed, command] { parsed.command = command; });
    for (const Argument& argument : command->arguments) addArgument(subcommand, argument, parsed.invocation);
    addArgument(subcommand, {"--json", "", "Print one JSON document"}, parsed.invocation);
    for (const Argument& argument : editArguments()) {
      addArgument(subcommand, argument, parsed.invocation)
          ->group("Edits, applied to the first path in the order typed");
    }
    subcommand.footer(editHelp());
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& helpOrVersion) {
    app.exit(helpOrVersion);
    return {};
  } catch (const CLI::ParseError& error) {
    throw Error("{}. See --help.", error.what());
  }
  if (!parsed.command) throw Error("Say what to do.\n\n{}", app.help());
  return parsed;
}

}  // namespace weighbridge::cli
