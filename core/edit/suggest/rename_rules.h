#pragma once

#include "core/edit/step.h"
#include "core/edit/suggest/matching.h"

namespace weighbridge {

struct RenameRule {
  Step step;
  /// The matches that it carries out.
  std::vector<Match> matches;
};

/// A few rename steps that, in order, give the matches their new names, and move nothing else to a wrong place.
/// Names that would have to swap places are left out.
std::vector<RenameRule> renameRulesFor(const Fit& fit, const Matching& matching, Progress& progress);

}  // namespace weighbridge
