#include "ui/document/document.h"

#include "core/edit/pattern.h"
#include "core/formats/open.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

std::string Selection::pattern() const {
  return Pattern::escape(name) + (isGroup ? "*" : "");
}

/// Undo and redo are the same swap.
class Document::RecipeChange : public QUndoCommand {
 public:
  RecipeChange(Document& document, Recipe recipe, const QString& text, QString typingIn)
      : QUndoCommand(text), document_(document), other_(std::move(recipe)), typingIn_(std::move(typingIn)) {}

  void redo() override { document_.replaceRecipe(std::exchange(other_, document_.recipe())); }
  void undo() override { redo(); }
  int id() const override { return typingIn_.isEmpty() ? -1 : 1; }
  bool mergeWith(const QUndoCommand* later) override {
    if (static_cast<const RecipeChange*>(later)->typingIn_ != typingIn_) return false;
    setObsolete(other_ == document_.recipe());
    return true;
  }

 private:
  Document& document_;
  Recipe other_;
  QString typingIn_;
};

Document::Document(Path path, QObject* parent)
    : QObject(parent), path_(std::move(path)), title_(displayText(titleOf(path_))) {
  reload();
}

Document::~Document() {
  JobCenter::discard(std::make_shared<Evaluation>(std::move(evaluation_)));
}

void Document::reload() {
  state_ = State::Opening;
  evaluating_.abandon();
  opening_.start(
      tr("Opening %1").arg(title_), [path = path_](Progress&) { return openCheckpoint(path); },
      [this](Checkpoint source) {
        state_ = State::Ready;
        accept({source});
        emit stateChanged();
        evaluate();
      },
      [this](const JobFailure& failure) {
        state_ = State::Failed;
        failure_ = failure.message;
        emit stateChanged();
      });
  emit stateChanged();
}

bool Document::isEvaluated() const {
  return state_ == State::Ready && std::ranges::equal(evaluation_.steps, recipe_, {}, &StepOutcome::step);
}

void Document::evaluate() {
  evaluating_.abandon();
  if (state_ != State::Ready) return;
  if (isEvaluated()) return emit evaluated();
  evaluating_.start(
      tr("Applying the steps"),
      [previous = evaluation_, recipe = recipe_](Progress& progress) {
        Evaluation next = weighbridge::evaluate(previous, recipe, progress);
        next.result().naturalOrder();
        return next;
      },
      [this](Evaluation next) { accept(std::move(next)); }, [this](const JobFailure&) { emit evaluated(); });
}

void Document::accept(Evaluation evaluation) {
  const auto replaced =
      freedInBackground(std::make_shared<Evaluation>(std::exchange(evaluation_, std::move(evaluation))));
  const Checkpoint& before = showsOriginal_ ? replaced->source : replaced->result();
  selection_ = selectionIn(before, shown());
  if (shown() != before) emit shownChanged();
  emit evaluated();
}

/// Follows the selected tensor through a rename, by where it came from.
Selection Document::selectionIn(const Checkpoint& before, const Checkpoint& after) const {
  const Entry* old = selection_.isGroup || after.find(selection_.name) ? nullptr : before.find(selection_.name);
  if (!old || old->sources.empty()) return selection_;
  const auto found = std::ranges::find(after.entries(), old->sources, &Entry::sources);
  return found == after.entries().end() ? selection_ : Selection::tensor(found->name);
}

void Document::setShowsOriginal(bool original) {
  if (showsOriginal_ == original) return;
  const Checkpoint before = shown();
  showsOriginal_ = original;
  selection_ = selectionIn(before, shown());
  emit shownChanged();
}

void Document::setRecipe(Recipe recipe, const QString& undoText, const QString& typingIn) {
  if (recipe != recipe_) undoStack_.push(new RecipeChange(*this, std::move(recipe), undoText, typingIn));
}

void Document::addStep(Step step) {
  const QString undoText = displayText(kindOf(step).title);
  addSteps({std::move(step)}, undoText);
}

void Document::addSteps(const Recipe& steps, const QString& undoText) {
  if (steps.empty()) return;
  Recipe recipe = recipe_;
  recipe.insert(recipe.end(), steps.begin(), steps.end());
  setRecipe(std::move(recipe), undoText);
  emit stepAdded();
}

std::optional<Checkpoint> Document::reference() const {
  return reference_ && reference_->state() == State::Ready ? std::optional(reference_->source()) : std::nullopt;
}

void Document::setReference(Document* reference) {
  if (reference_) disconnect(reference_, &Document::stateChanged, this, &Document::referenceChanged);
  reference_ = reference;
  if (reference) connect(reference, &Document::stateChanged, this, &Document::referenceChanged);
  emit referenceChanged();
}

void Document::replaceRecipe(Recipe recipe) {
  recipe_ = std::move(recipe);
  setShowsOriginal(false);
  emit recipeChanged();
  emit unsavedEditsChanged();
  evaluate();
}

void Document::markSaved(Recipe recipe) {
  savedRecipe_ = std::move(recipe);
  emit unsavedEditsChanged();
}

void Document::reloadWithoutSteps() {
  reload();
  undoStack_.clear();
  savedRecipe_.clear();
  exportedRecipe_.clear();
  replaceRecipe({});
}

void Document::select(Selection selection) {
  if (selection == selection_) return;
  selection_ = std::move(selection);
  emit selectionChanged();
}

}  // namespace weighbridge::ui
