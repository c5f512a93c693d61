#pragma once

#include "core/analysis/distribution.h"

namespace weighbridge::ui {

/// As `distribution`, but kept in the memo where it is tiny beside its tensor. A large tensor is then read once for its
/// sparkline and all its histograms.
Distribution keptDistribution(const Tensor& tensor, Progress& progress);

}  // namespace weighbridge::ui
