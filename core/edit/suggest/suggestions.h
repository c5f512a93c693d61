#pragma once

#include "core/edit/recipe.h"

namespace weighbridge {

struct Suggestion {
  /// What it does and why, as a sentence or two. Names and patterns are in single quotes.
  std::string text;
  Recipe steps;
};

struct Advice {
  /// To be taken in order: each builds on those before it.
  std::vector<Suggestion> suggestions;
  /// What could not be decided, and what is still wrong once the suggestions are taken.
  Findings doubts;

  /// The steps of all the suggestions.
  Recipe recipe() const;
};

/// What would make the checkpoint load into a model like the reference. Throws if it would take a change of values
/// that cannot be undone.
Advice suggestFit(const Checkpoint& checkpoint, const Checkpoint& reference, Progress& progress);

/// The part of that advice which needs no reference.
Advice suggestUnwrapping(const Checkpoint& checkpoint, Progress& progress);

/// Offers to tie matrices that are equal, and a head that has drifted a little from its embedding.
std::vector<Suggestion> offerTies(const Checkpoint& checkpoint, Progress& progress);

}  // namespace weighbridge
