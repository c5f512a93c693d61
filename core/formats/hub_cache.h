#pragma once

#include <string>
#include <vector>

#include "core/tensor/checkpoint.h"

// The models that Hugging Face's libraries have already downloaded. Nothing here uses the network.
namespace weighbridge {

struct CachedModel {
  /// "openai-community/gpt2".
  std::string name;
  Path folder;
};

/// The main revision of each model that has weights, in natural order.
std::vector<CachedModel> cachedModels();

/// The cached model of this name if there is one and no such path exists; otherwise the path itself.
Path resolveModelName(const Path& pathOrName);

}  // namespace weighbridge
