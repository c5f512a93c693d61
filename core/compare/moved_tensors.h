#pragma once

#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// Among the given entries of each side, the pairs with equal values that are not constant and that no other of them
/// has. Tied names count as one tensor.
std::vector<std::pair<int, int>> findMovedTensors(const Checkpoint& a, const std::vector<int>& entriesA,
                                                  const Checkpoint& b, const std::vector<int>& entriesB,
                                                  Progress& progress);

}  // namespace weighbridge
