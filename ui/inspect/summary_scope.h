#pragma once

#include <string>
#include <string_view>

#include "core/tensor/names.h"

namespace weighbridge::ui {

/// The tensors that a summary is about: all of them, a group, or a row of folded repeats.
struct SummaryScope {
  /// A prefix with its closing dot. If folded it has "*" for numbers, and may be a whole name.
  std::string path;
  bool isFolded = false;

  bool holds(std::string_view name) const {
    if (!isFolded) return name.starts_with(path);
    return path.ends_with('.') ? withoutNumbers(name).starts_with(path) : withoutNumbers(name) == path;
  }
  bool operator==(const SummaryScope&) const = default;
};

}  // namespace weighbridge::ui
