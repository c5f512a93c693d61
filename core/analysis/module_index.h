#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// Finds tensors by how their names end, without ".weight" and what quantizers and adapters put in its place.
class ModuleIndex {
 public:
  /// Only `modules` can be asked for. Both they and the checkpoint must outlive the index.
  ModuleIndex(const Checkpoint& checkpoint, const std::vector<std::string_view>& modules);

  /// The largest tensor of that module whose name starts with `prefix`, and of equals the first in natural order: in
  /// a model of several towers, the main one. Null if there is none.
  const Entry* find(std::string_view module, std::string_view prefix = {}) const;

 private:
  std::unordered_map<std::string_view, std::vector<const Entry*>> byLastPart_;
};

}  // namespace weighbridge
