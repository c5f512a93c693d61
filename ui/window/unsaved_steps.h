#pragma once

#include "core/edit/recipe.h"

// Steps that were not saved stay in the settings until their tab is closed in an orderly way, so that a crash does not
// lose them.
namespace weighbridge::ui {

/// Steps that are only half filled in are left out. An empty recipe forgets what was kept.
void keepUnsavedSteps(const Path& checkpoint, Recipe recipe);
Recipe unsavedStepsOf(const Path& checkpoint);

}  // namespace weighbridge::ui
