#pragma once

#include "core/tensor/checkpoint.h"

// A diffusers pipeline: model_index.json, and a model folder for each component.
namespace weighbridge {

inline constexpr std::string_view kPipelineIndex = "model_index.json";

bool isPipelineFolder(const Path& folder);

/// Tensor names and metadata keys start with their component and a dot. Side files keep their subfolders.
Draft readPipeline(const Path& folder);

/// The components that weights were read from. Empty for anything but a pipeline.
std::vector<std::string> componentsOf(const Origin& origin);

}  // namespace weighbridge
