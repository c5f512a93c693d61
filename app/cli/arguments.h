#pragma once

#include "app/cli/command.h"

namespace weighbridge::cli {

struct ParsedArguments {
  /// Null once help or the version has been printed.
  const Command* command = nullptr;
  Invocation invocation;
};

/// Throws an Error for a command line that makes no sense.
ParsedArguments parseArguments(int argc, char** argv);

}  // namespace weighbridge::cli
