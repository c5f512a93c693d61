#include "app/cli/edit_options.h"
#include "app/cli/report.h"
#include "app/cli/terminal.h"
#include "core/edit/suggest/suggestions.h"
#include "core/formats/open.h"

namespace weighbridge::cli {
namespace {

ExitCode runSuggest(const Invocation& invocation, Progress& progress) {
  const Checkpoint checkpoint = openEdited(invocation, "PATH", progress);
  const Advice advice = suggestFit(checkpoint, openCheckpoint(*invocation.text("REFERENCE")), progress);
  const std::string recipe = formatRecipe(advice.recipe());
  if (invocation.has("--json")) {
    const Json members = Json::parse(recipe);
    JsonReport report;
    for (const auto& [key, value] : members.items()) report.add(key, value);
    report.addFindings(advice.doubts);
    report.finish();
  } else {
    print(recipe);
  }
  for (const Finding& doubt : advice.doubts) printProblem(doubt.message);
  return foundIf(hasUnreadablePart(checkpoint));
}

}  // namespace

const Command& suggestCommand() {
  static const Command kCommand{"suggest",
                                "Print a recipe that turns a checkpoint's names and layout into a reference's",
                                {{"PATH", "", "A weight file, a shard index or a model folder"},
                                 {"REFERENCE", "", "A checkpoint of the model that it should load into"}},
                                runSuggest};
  return kCommand;
}

}  // namespace weighbridge::cli
