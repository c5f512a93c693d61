#pragma once

#include "core/edit/step.h"

namespace weighbridge {

const StepKind& mergeLoraStep();

}  // namespace weighbridge
