#include "core/base/translation.h"
#include "core/edit/edit.h"
#include "core/edit/steps/steps.h"

namespace weighbridge {
namespace {

void applyKeep(Edit& edit) {
  const std::vector<int> kept = edit.quantization().withCompanions(edit.match("match"));
  for (int i = 0; i < std::ssize(edit.input.entries()); ++i) {
    if (!std::ranges::binary_search(kept, i)) edit.drop(i);
  }
}

void applyDrop(Edit& edit) {
  for (const int entry : edit.quantization().withCompanions(edit.match("match"))) edit.drop(entry);
}

}  // namespace

const StepKind& keepStep() {
  static const StepKind kKind{"keep",
                              tr("Keep"),
                              tr("Keeps the tensors that match, and drops the rest."),
                              {{"match", tr("Match"), FieldType::Patterns, "model.*"}},
                              applyKeep,
                              summariseMatch};
  return kKind;
}

const StepKind& dropStep() {
  static const StepKind kKind{"drop",
                              tr("Drop"),
                              tr("Drops the tensors that match. A remaining alias takes over a dropped tensor's data."),
                              {{"match", tr("Match"), FieldType::Patterns, "optimizer.*"}},
                              applyDrop,
                              summariseMatch};
  return kKind;
}

}  // namespace weighbridge
