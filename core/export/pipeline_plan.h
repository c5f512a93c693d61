#pragma once

#include "core/export/export_plan.h"

// Taking a diffusers pipeline apart again, into what each component's folder gets.
namespace weighbridge {

struct Component {
  /// Empty if the names have lost their prefix, so that the component is written as a model of its own.
  std::string name;
  Draft draft;
};

/// Moves each component's tensors, metadata and side files out of `pipeline`, without their prefix. Nothing is moved
/// if it is no pipeline, or if its tensors no longer tell their components apart.
std::vector<Component> takeComponents(Draft& pipeline, Findings& findings);

}  // namespace weighbridge
