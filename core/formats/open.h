#pragma once

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// Opens a weight file, a shard index or a model folder, reading headers only. Damage that leaves something to browse
/// becomes findings and unreadable tensors; anything worse is an Error.
/// Where no such path exists, it also takes the name of a model in the Hugging Face cache.
Checkpoint openCheckpoint(const Path& pathOrName);

/// A short name for the path: the model's, where the last part is only "model.safetensors" or a cache revision.
std::string titleOf(const Path& path);

}  // namespace weighbridge
