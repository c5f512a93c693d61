#pragma once

#include "core/export/export_plan.h"

namespace weighbridge {

/// Looks at what is at the target now: notes what the plan replaces, and adds an error where writing would lose
/// something that nobody asked to drop, or would not fit.
void checkTarget(const Origin& origin, const ExportOptions& options, ExportPlan& plan);

/// The nearest folder above `path` that exists.
Path existingAncestor(const Path& path);

}  // namespace weighbridge
