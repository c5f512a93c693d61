#pragma once

#include "core/export/export_plan.h"

namespace weighbridge {

std::string indexNameOf(const ExportPlan& plan);
/// The index of a plan with several shards. `infix` goes in front of each shard's extension.
std::string indexTextOf(const ExportPlan& plan, std::string_view infix = {});

/// The weight files, shards and indexes now in the target folder that a loader could take for the new model's.
std::vector<Path> weightFilesReplacedBy(const ExportPlan& plan);

/// Moves a staged folder's files into the existing target, in an order that leaves a loader the old weights or the
/// new ones, whole, at every moment. Files that the plan does not name and that are not such weights stay.
void switchFolder(const Path& staged, const ExportPlan& plan);

}  // namespace weighbridge
