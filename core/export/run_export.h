#pragma once

#include <functional>

#include "core/export/export_plan.h"

namespace weighbridge {

/// All or nothing: the output is built beside the target, flushed, and only then moved into place.
/// Throws the plan's refusal if it has one.
/// `beforeSwitch` is given the finished file or folder while it is still staged, and can throw to call it off.
void runExport(const ExportPlan& plan, Progress& progress, const std::function<void(const Path&)>& beforeSwitch = {});

}  // namespace weighbridge
