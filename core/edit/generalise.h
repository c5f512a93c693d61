#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/tensor/checkpoint.h"

// From names to patterns.
namespace weighbridge {

/// "layers.{n}.experts.{m}.w1" for "layers.3.experts.17.w1": a wildcard for each number that stands between dots.
std::string withNumbersOpen(std::string_view name);
/// "{n}", "{m}", and so on.
std::string numberWildcard(size_t position);

/// A few patterns that together match exactly these entries.
std::vector<std::string> patternsFor(const Checkpoint& checkpoint, const std::vector<int>& entries);

/// The ways in which a half-typed pattern can go on, up to the next dot, among the checkpoint's names.
std::vector<std::string> completionsOf(const std::string& typed, const Checkpoint& checkpoint);

/// A `match` field: the one pattern, or else the list.
Json matchField(const std::vector<std::string>& patterns);

}  // namespace weighbridge
