#include "ui/window/unsaved_steps.h"

#include <QCryptographicHash>

#include "ui/widgets/settings.h"

namespace weighbridge::ui {
namespace {

QString unsavedStepsKey(const Path& checkpoint) {
  return "unsaved/" + QCryptographicHash::hash(checkpoint.c_str(), QCryptographicHash::Sha256).toHex().left(32);
}

}  // namespace

void keepUnsavedSteps(const Path& checkpoint, Recipe recipe) {
  // A step that is only half filled in has no summary, and would not load again.
  std::erase_if(recipe, [](const Step& step) { return summaryOf(step).empty(); });
  if (recipe.empty()) return removeSetting(unsavedStepsKey(checkpoint));
  setSetting(unsavedStepsKey(checkpoint), QString::fromStdString(formatRecipe(recipe)));
}

Recipe unsavedStepsOf(const Path& checkpoint) {
  try {
    const QString text = setting(unsavedStepsKey(checkpoint)).toString();
    return text.isEmpty() ? Recipe() : parseRecipe(text.toStdString(), "The unsaved steps");
  } catch (const Error&) {
    return {};
  }
}

}  // namespace weighbridge::ui
