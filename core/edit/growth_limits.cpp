#include "core/edit/growth_limits.h"

#include "core/base/translation.h"
#include "core/formats/limits.h"

namespace weighbridge {
namespace {

constexpr int kMaxComputedLevels = 200;
constexpr int kMaxComputedParts = 20'000;

/// A part counts once for each path to it, since that is how often it is read.
bool isWithinLimits(const Tensor& tensor, int level, int& parts) {
  ++parts;
  return level <= kMaxComputedLevels && parts <= kMaxComputedParts &&
         std::ranges::all_of(tensor.inputs(),
                             [&](const TensorPtr& input) { return isWithinLimits(*input, level + 1, parts); });
}

}  // namespace

void checkGrowth(const Checkpoint& before, const Draft& after) {
  size_t count = 0;
  for (size_t i = 0; i < after.entries.size(); ++i) {
    const Entry& entry = after.entries[i];
    count += entry.tensor != nullptr;
    if (!entry.tensor || (i < before.entries().size() && entry.tensor == before.entries()[i].tensor)) continue;
    if (int parts = 0; isWithinLimits(*entry.tensor, 0, parts)) continue;
    throw Error(
        "{} would be computed in more than {} stages or from more than {} parts, which is the limit. Export part of "
        "the way first.",
        inQuotes(entry.name), kMaxComputedLevels, formatExact(kMaxComputedParts));
  }
  if (count > before.entries().size()) checkTensorCount(count, tr("The result"));
}

}  // namespace weighbridge
