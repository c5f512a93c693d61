#pragma once

#include "core/tensor/checkpoint.h"

// Looking for what is wrong with a checkpoint. A healthy model gives notes at most.
namespace weighbridge {

/// From headers alone: the checkpoint's own findings, empty tensors, gaps in the layers, and a config that
/// contradicts the shapes. Most severe first.
Findings checkStructure(const Checkpoint& checkpoint);

/// All of the above, and what takes every element: checksums, NaN and infinity, weights that are huge or all zero, dead
/// embedding rows, and ties that are missed or broken. Most severe first. Statistics already known are not read again.
Findings checkEverything(const Checkpoint& checkpoint, Progress& progress);

}  // namespace weighbridge
