#include "ui/convert/recipe_files.h"

#include <QFileDialog>

#include "ui/widgets/text.h"

namespace weighbridge::ui {

void RecipeFiles::askToOpen() {
  const QString path =
      QFileDialog::getOpenFileName(banner_->window(), tr("Open Recipe"), path_, tr("Recipes (*.json);;All files (*)"));
  if (!path.isEmpty()) load(path);
}

void RecipeFiles::load(const QString& path) {
  loading_.start(
      {}, [file = toPath(path)](Progress&) { return loadRecipe(file); },
      [this, path](const Recipe& recipe) {
        path_ = path;
        const bool replacesUnsaved = document_.hasUnsavedEdits() && document_.recipe() != recipe;
        banner_->hide();
        document_.setRecipe(recipe, tr("Open Recipe"));
        document_.markSaved(recipe);
        if (!replacesUnsaved) return;
        banner_->say(tr("The recipe has replaced your unsaved steps."), Tone::Warning,
                     {{tr("Undo"), [this] { document_.undoStack()->undo(); }}});
      },
      [this](const JobFailure& failure) { banner_->say(failure.message, Tone::Error); });
}

bool RecipeFiles::askToSave() {
  QFileDialog dialog(banner_->window(), tr("Save Recipe"), path_.isEmpty() ? "recipe.json" : path_,
                     tr("Recipes (*.json)"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("json");
  return dialog.exec() == QDialog::Accepted && saveTo(dialog.selectedFiles().front());
}

bool RecipeFiles::saveTo(const QString& path) {
  try {
    saveRecipe(document_.recipe(), toPath(path));
  } catch (const Error& error) {
    banner_->say(messageText(error.what()), Tone::Error);
    return false;
  }
  path_ = path;
  document_.markSaved(document_.recipe());
  banner_->say(tr("Saved the recipe as %1.").arg(path), Tone::Good);
  return true;
}

}  // namespace weighbridge::ui
