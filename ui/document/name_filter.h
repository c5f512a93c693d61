#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/edit/pattern.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge::ui {

/// What a filter field asks for: words that a name must all contain, in any case. A word with a wildcard, or one that
/// starts with "re:", is a pattern instead. A half-typed pattern accepts everything.
class NameFilter {
 public:
  explicit NameFilter(std::string_view text);

  bool accepts(std::string_view name) const;

 private:
  std::vector<std::string> words_;
  std::vector<Pattern> patterns_;
};

using EntryCondition = std::function<bool(const Entry&)>;

/// The indices of the entries that meet the condition, in natural order.
std::vector<int> entriesWhere(const Checkpoint& checkpoint, const EntryCondition& holds, Progress& progress);

}  // namespace weighbridge::ui
