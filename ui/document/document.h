#pragma once

#include <QObject>
#include <QPointer>
#include <QUndoStack>

#include "core/edit/evaluation.h"
#include "ui/jobs/job.h"

namespace weighbridge::ui {

/// What the three modes have selected: a tensor, a group of them, or the whole checkpoint.
struct Selection {
  /// A tensor's name, or a group's prefix with its closing dot. The whole checkpoint is the group without a prefix.
  std::string name;
  bool isGroup = true;

  static Selection tensor(std::string name) { return {std::move(name), false}; }
  /// The pattern that matches what is selected.
  std::string pattern() const;
  bool operator==(const Selection&) const = default;
};

/// One tab: a checkpoint, the edits that are pending on it, and the selection.
class Document : public QObject {
  Q_OBJECT
 public:
  enum class State { Opening, Failed, Ready };

  /// Starts opening the path.
  explicit Document(Path path, QObject* parent = nullptr);
  ~Document() override;

  const Path& path() const { return path_; }
  QString title() const { return title_; }
  State state() const { return state_; }
  QString failure() const { return failure_; }
  /// Reads the files again, and applies the recipe to what is there now.
  void reload();

  const Checkpoint& source() const { return evaluation_.source; }
  /// Lags behind `recipe()` until `evaluated` is emitted.
  const Evaluation& evaluation() const { return evaluation_; }
  const Checkpoint& result() const { return evaluation_.result(); }
  bool isEvaluated() const;
  bool isEvaluating() const { return evaluating_.isRunning(); }
  void evaluate();

  /// What Inspect shows: the result of the edits, unless the user has asked for the original.
  const Checkpoint& shown() const { return showsOriginal_ ? source() : result(); }
  bool showsOriginal() const { return showsOriginal_; }
  void setShowsOriginal(bool original);

  const Recipe& recipe() const { return recipe_; }
  /// An undoable change. Successive changes with the same `typingIn` key, such as one field's, undo as one.
  void setRecipe(Recipe recipe, const QString& undoText, const QString& typingIn = {});
  void addStep(Step step);
  void addSteps(const Recipe& steps, const QString& undoText);
  QUndoStack* undoStack() { return &undoStack_; }
  /// Whether closing would lose steps that were not saved as a recipe.
  bool hasUnsavedEdits() const { return !recipe_.empty() && recipe_ != savedRecipe_; }
  void markSaved(Recipe recipe);
  /// Whether the steps as they stand have been exported.
  bool isExported() const { return recipe_ == exportedRecipe_; }
  void markExported(Recipe recipe) { exportedRecipe_ = std::move(recipe); }
  /// After an export over the source, the steps are in the files.
  void reloadWithoutSteps();

  /// The open document whose files the result must fit, or null.
  Document* referenceDocument() const { return reference_; }
  /// Empty while there is none, or it is not open yet.
  std::optional<Checkpoint> reference() const;
  void setReference(Document* reference);

  const Selection& selection() const { return selection_; }
  void select(Selection selection);

 signals:
  void stateChanged();
  void recipeChanged();
  /// A step was appended on the user's behalf, and is worth showing.
  void stepAdded();
  void evaluated();
  void referenceChanged();
  void shownChanged();
  void selectionChanged();
  void unsavedEditsChanged();

 private:
  class RecipeChange;

  void replaceRecipe(Recipe recipe);
  void accept(Evaluation evaluation);
  Selection selectionIn(const Checkpoint& before, const Checkpoint& after) const;

  Path path_;
  QString title_;
  State state_ = State::Opening;
  QString failure_;
  Evaluation evaluation_;
  Recipe recipe_;
  Recipe savedRecipe_;
  Recipe exportedRecipe_;
  bool showsOriginal_ = false;
  QPointer<Document> reference_;
  Selection selection_;
  QUndoStack undoStack_;
  Job opening_;
  Job evaluating_;
};

}  // namespace weighbridge::ui
