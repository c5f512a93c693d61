#pragma once

#include <string>
#include <vector>

#include "core/edit/recipe.h"

namespace weighbridge {

struct StepOutcome {
  Step step;
  /// The step's input, if it failed or is switched off.
  Checkpoint result;
  int64_t matched = 0;
  std::string note;
  /// Why the step failed; empty if it did not.
  std::string problem;
  /// The opened checkpoint's entries that the problem is about.
  std::vector<int> culprits;
  bool matchesNothing = false;
  /// The warnings among the findings that the step added.
  std::vector<std::string> warnings;
};

/// A recipe applied to a checkpoint, step by step. A step that fails is passed over, so that there is always
/// something to preview.
struct Evaluation {
  Checkpoint source;
  std::vector<StepOutcome> steps;

  const Checkpoint& result() const { return steps.empty() ? source : steps.back().result; }
  const Checkpoint& inputOf(int step) const { return step == 0 ? source : steps[step - 1].result; }
  /// The first failure, with its step; empty if there is none.
  std::string problem() const;
};

/// Reuses the leading steps that `previous`, an evaluation on the same source, has already worked out.
Evaluation evaluate(const Evaluation& previous, const Recipe& recipe, Progress& progress);

/// Throws an Error that names the first step that fails. Steps are numbered on from `stepsBefore`.
Checkpoint applyRecipe(Checkpoint checkpoint, const Recipe& recipe, Progress& progress, int stepsBefore = 0);

/// The tensors whose names match, for a report on a part of a checkpoint. Throws if there are none.
Checkpoint subsetOf(const Checkpoint& checkpoint, const std::vector<std::string>& patterns, Progress& progress);

}  // namespace weighbridge
