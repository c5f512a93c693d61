#pragma once

#include <string>
#include <string_view>

#include "core/tensor/checkpoint.h"

// What the metadata of a GGUF file says about its model.
namespace weighbridge {

/// `general.architecture`, or empty if the checkpoint did not come from a GGUF file.
std::string ggufArchitectureOf(const Checkpoint& checkpoint);

/// The entry under the architecture's name: "llama.expert_count" for "expert_count". Null if there is none.
const Json* ggufSetting(const Checkpoint& checkpoint, std::string_view key);

/// Of the queries, or of the keys and values. 0 if the metadata does not say.
int64_t ggufHeadCount(const Checkpoint& checkpoint, bool ofKeys);

}  // namespace weighbridge
