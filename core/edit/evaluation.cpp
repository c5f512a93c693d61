#include "core/edit/evaluation.h"

#include "core/edit/edit.h"

namespace weighbridge {
namespace {

/// How many tensors the step's pattern matches, whatever is wrong with the rest of it; 0 without a usable pattern.
int64_t countMatches(const Checkpoint& input, const Step& step, Progress& progress) {
  try {
    const Field* field = patternFieldOf(kindOf(step));
    // A graft's pattern is about another checkpoint.
    if (!field || step.op == "graft") return 0;
    const Step matching{"keep", {{"match", fieldOf(step, field->name)}}};
    checkFields(matching);
    return std::ssize(Edit(input, matching, 0, progress).match("match"));
  } catch (const Error&) {
    return 0;
  }
}

StepOutcome applyStep(const Checkpoint& input, const Step& step, int position, Progress& progress) {
  StepOutcome outcome{step, input};
  if (!step.enabled()) return outcome;
  try {
    checkFields(step);
    Edit edit(input, step, position, progress);
    kindOf(step).apply(edit);
    outcome.matched = edit.matched;
    outcome.result = edit.finish();
    outcome.note = std::move(edit.note);
    outcome.warnings = std::move(edit.warnings);
  } catch (const NothingMatched& error) {
    outcome.matchesNothing = true;
    if (fieldOf(step, "optional") != true) outcome.problem = error.what();
  } catch (const TensorsError& error) {
    outcome.problem = error.what();
    for (const int entry : error.entries) {
      std::ranges::copy(input.entries()[entry].sources, std::back_inserter(outcome.culprits));
    }
  } catch (const Error& error) {
    outcome.problem = error.what();
  }
  if (!outcome.problem.empty() && !outcome.matchesNothing) outcome.matched = countMatches(input, step, progress);
  return outcome;
}

}  // namespace

std::string Evaluation::problem() const {
  for (int i = 0; i < std::ssize(steps); ++i) {
    if (!steps[i].problem.empty()) return aboutStep(i, steps[i].step, steps[i].problem);
  }
  return {};
}

Evaluation evaluate(const Evaluation& previous, const Recipe& recipe, Progress& progress) {
  const auto firstChanged = std::ranges::mismatch(previous.steps, recipe, {}, &StepOutcome::step).in1;
  Evaluation evaluation{previous.source, {previous.steps.begin(), firstChanged}};
  for (int i = static_cast<int>(evaluation.steps.size()); i < std::ssize(recipe); ++i) {
    evaluation.steps.push_back(applyStep(evaluation.result(), recipe[i], i, progress));
  }
  return evaluation;
}

Checkpoint applyRecipe(Checkpoint checkpoint, const Recipe& recipe, Progress& progress, int stepsBefore) {
  for (int i = 0; i < std::ssize(recipe); ++i) {
    const StepOutcome outcome = applyStep(checkpoint, recipe[i], stepsBefore + i, progress);
    if (!outcome.problem.empty()) throw Error("{}", aboutStep(stepsBefore + i, recipe[i], outcome.problem));
    checkpoint = outcome.result;
  }
  return checkpoint;
}

Checkpoint subsetOf(const Checkpoint& checkpoint, const std::vector<std::string>& patterns, Progress& progress) {
  // Unlike a keep step, this does not bring a weight's scales along.
  const Step step{"keep", {{"match", patterns}}};
  Edit edit(checkpoint, step, 0, progress);
  const std::vector<int> kept = edit.match("match");
  for (int i = 0; i < std::ssize(checkpoint.entries()); ++i) {
    if (!std::ranges::binary_search(kept, i)) edit.consume(i);
  }
  return edit.finish();
}

}  // namespace weighbridge
