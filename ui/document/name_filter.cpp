#include "ui/document/name_filter.h"

#include <algorithm>
#include <ranges>

#include "core/base/error.h"
#include "core/base/text.h"

namespace weighbridge::ui {

NameFilter::NameFilter(std::string_view text) {
  for (const auto part : std::views::split(text, ' ')) {
    const std::string word(part.begin(), part.end());
    if (word.starts_with("re:") || word.find_first_of("*{") != std::string::npos) {
      try {
        patterns_.emplace_back(word);
      } catch (const Error&) {
        continue;
      }
    } else if (!word.empty()) {
      words_.push_back(lowercase(word));
    }
  }
}

bool NameFilter::accepts(std::string_view name) const {
  const std::string lower = words_.empty() ? std::string() : lowercase(name);
  return std::ranges::all_of(words_, [&](const std::string& word) { return lower.find(word) != std::string::npos; }) &&
         std::ranges::all_of(patterns_, [&](const Pattern& pattern) { return pattern.matches(name); });
}

std::vector<int> entriesWhere(const Checkpoint& checkpoint, const EntryCondition& holds, Progress& progress) {
  std::vector<int> found;
  for (const int index : checkpoint.naturalOrder()) {
    progress.throwIfStopped();
    if (holds(checkpoint.entries()[index])) found.push_back(index);
  }
  return found;
}

}  // namespace weighbridge::ui
