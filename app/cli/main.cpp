#include <cstdio>

#include "app/cli/arguments.h"
#include "app/cli/terminal.h"

int main(int argc, char** argv) {
  using namespace weighbridge;
  try {
    const cli::ParsedArguments parsed = cli::parseArguments(argc, argv);
    if (!parsed.command) return 0;
    Progress progress;
    const cli::Supervisor supervisor(progress);
    const cli::ExitCode code = parsed.command->run(parsed.invocation, progress);
    if (std::fflush(stdout) != 0) throw Error("Cannot write the output.");
    return static_cast<int>(code);
  } catch (const Cancelled&) {
    cli::printProblem("weighbridge-cli: Stopped. Nothing was written.");
  } catch (const std::bad_alloc&) {
    cli::printProblem("weighbridge-cli: Out of memory.");
  } catch (const std::exception& error) {
    cli::printProblem(std::string("weighbridge-cli: ") + error.what());
  }
  return static_cast<int>(cli::ExitCode::NotDone);
}
