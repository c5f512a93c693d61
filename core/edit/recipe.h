#pragma once

#include <string>
#include <vector>

#include "core/edit/step.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge {

using Recipe = std::vector<Step>;

/// Checks every step's op and fields. `subject` starts the message of an Error.
Recipe parseRecipe(std::string_view text, std::string_view subject);
Recipe loadRecipe(const Path& path);

/// One JSON object. Its fields are checked when it is applied.
Step parseStep(std::string_view text, std::string_view subject);
Recipe withPathsChanged(Recipe recipe, const std::function<Path(const Path&)>& change);

std::string formatStep(const Step& step, bool asciiOnly);
/// One step to a line.
std::string formatRecipe(const Recipe& recipe);
/// Refuses a recipe that could not be loaded again.
void saveRecipe(const Recipe& recipe, const Path& path);

/// "Step 2 (rename): …"
std::string aboutStep(int position, const Step& step, std::string_view message);

}  // namespace weighbridge
