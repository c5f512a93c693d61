#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/analysis/architecture.h"

namespace weighbridge {

/// A size is an axis of a tensor. Here and below, a module is the end of a name, in whole dotted parts and without
/// ".weight".
struct SizeSource {
  std::string_view module;
  /// From the end if negative.
  int axis;
  int factor = 1;
};

struct SizeRule {
  Architecture::Size Architecture::* size;
  /// The first that exists counts.
  std::vector<SizeSource> sources;
};

using AnyModule = std::vector<std::string_view>;
/// Met by a checkpoint that has a module from each of the lists.
using Markers = std::vector<AnyModule>;

struct Signature {
  std::string_view family;
  std::string title;
  /// The ways that libraries spell the family; one is enough. The first module found gives the stack of layers.
  std::vector<Markers> spellings;
  std::vector<SizeRule> sizes;
};

/// The first that matches counts, so a family comes before those whose parts it may contain.
std::span<const Signature> allSignatures();

}  // namespace weighbridge
