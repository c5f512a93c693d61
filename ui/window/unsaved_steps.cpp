#include "ui/window/unsaved_steps.h"

#include <QCryptographicHash>
#include <QSettings>

namespace weighbridge::ui {
namespace {

QString unsavedStepsKey(const Path& checkpoint) {
  return "unsaved/" + QCryptographicHash::hash(checkpoint.c_str(), QCryptographicHash::Sha256).toHex().left(32);
}

bool isFilledIn(const Step& step) {
  try {
    checkFields(step);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void keepUnsavedSteps(const Path& checkpoint, Recipe recipe) {
  std::erase_if(recipe, std::not_fn(isFilledIn));
  if (recipe.empty()) return QSettings().remove(unsavedStepsKey(checkpoint));
  QSettings().setValue(unsavedStepsKey(checkpoint), QString::fromStdString(formatRecipe(recipe)));
}

Recipe unsavedStepsOf(const Path& checkpoint) {
  try {
    const QString text = QSettings().value(unsavedStepsKey(checkpoint)).toString();
    return text.isEmpty() ? Recipe() : parseRecipe(text.toStdString(), "The unsaved steps");
  } catch (const Error&) {
    return {};
  }
}

}  // namespace weighbridge::ui
