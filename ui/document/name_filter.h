#pragma once

#include <string>
#include <vector>

#include "core/edit/pattern.h"

namespace weighbridge::ui {

/// What a filter field asks for: words that a name must all contain, in any case. A word with a wildcard, or one that
/// starts with "re:", is a pattern instead. A half-typed pattern accepts everything.
class NameFilter {
 public:
  explicit NameFilter(std::string_view text);

  bool accepts(std::string_view name) const;
  bool isEmpty() const { return words_.empty() && patterns_.empty(); }

 private:
  std::vector<std::string> words_;
  std::vector<Pattern> patterns_;
};

}  // namespace weighbridge::ui
