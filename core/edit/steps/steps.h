#pragma once

#include "core/edit/step.h"

namespace weighbridge {

const StepKind& keepStep();
const StepKind& dropStep();
const StepKind& renameStep();
const StepKind& tieStep();
const StepKind& untieStep();
const StepKind& castStep();
const StepKind& transposeStep();
const StepKind& reshapeStep();
const StepKind& fuseStep();
const StepKind& splitStep();
const StepKind& shardStep();
const StepKind& graftStep();
const StepKind& conformStep();
const StepKind& metadataStep();

/// The summary of a step whose only story is what it matches.
inline std::string summariseMatch(const Step& step) {
  std::string text;
  for (const std::string& pattern : textsOf(fieldOf(step, "match"))) text += (text.empty() ? "" : ", ") + pattern;
  return text;
}

}  // namespace weighbridge
