#pragma once

#include "core/export/export_plan.h"

// What it takes for transformers to load an exported folder.
namespace weighbridge {

inline constexpr std::string_view kAdapterStem = "adapter_model";

/// The name under which the library that wrote the source looks for its weights.
std::string stemFor(const Origin& origin);

/// transformers ignores ties in metadata, so every alias but the head becomes a copy.
void keepOnlyTheTieThatAConfigExpresses(Draft& draft, Findings& findings);

std::vector<PlannedSideFile> planSideFiles(const Draft& draft, Findings& findings);

std::string indexNameOf(const ExportPlan& plan);
/// For a plan with several shards.
std::string indexTextOf(const ExportPlan& plan);

/// Fills shards in natural order; a tensor above the limit gets its own. An alias goes with its stored tensor.
std::vector<Draft> splitIntoShards(Draft draft, int64_t maxBytes);

}  // namespace weighbridge
