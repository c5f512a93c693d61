#pragma once

#include "core/export/export_plan.h"

namespace weighbridge {

/// Looks at what is at the target now: notes what the plan replaces, and adds an error where writing would lose
/// something that nobody asked to drop, or would not fit.
void checkTarget(const Origin& origin, const ExportOptions& options, ExportPlan& plan);

/// The weight files, shards and indexes now in the target folder that a loader could take for the new model's.
std::vector<Path> weightFilesReplacedBy(const ExportPlan& plan);

/// What the plan writes, and then what else it removes.
std::vector<Path> pathsTouchedBy(const ExportPlan& plan);

/// The nearest folder above `path` that exists.
Path existingAncestor(const Path& path);

}  // namespace weighbridge
