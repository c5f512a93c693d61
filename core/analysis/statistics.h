#pragma once

#include <functional>
#include <string>

#include "core/kernels/moments.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// Covers every element, and is remembered in the tensor's memo. Throws if the tensor has no values.
Moments statistics(const Tensor& tensor, Progress& progress);

/// Calls `measure` for each stored tensor that has values, on all cores and starting in natural order, after telling
/// `progress` to expect their bytes. Returns, by entry index, why a tensor was not measured: an Error that `measure`
/// throws stops that tensor only.
std::vector<std::string> measureEach(const Checkpoint& checkpoint, Progress& progress,
                                     const std::function<void(const Entry&)>& measure);

}  // namespace weighbridge
