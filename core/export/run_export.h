#pragma once

#include "core/export/export_plan.h"

namespace weighbridge {

/// All or nothing: the output is built beside the target, flushed, and only then moved into place.
/// Throws the plan's refusal if it has one.
void runExport(const ExportPlan& plan, Progress& progress);

}  // namespace weighbridge
