#include "core/edit/generalise.h"

#include <unordered_map>
#include <unordered_set>

#include "core/edit/pattern.h"

namespace weighbridge {
namespace {

/// The patterns that the name suggests, the most readable first.
std::vector<std::string> candidatesFor(std::string_view name) {
  constexpr size_t kDeepest = 8;
  std::vector<std::string> patterns;
  std::vector<size_t> dots;
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) dots.push_back(dot);
  for (size_t i = 0; i < std::min(dots.size(), kDeepest); ++i) {
    patterns.push_back(Pattern::escape(name.substr(0, dots[i])) + ".*");
  }
  for (size_t i = 0; i < std::min(dots.size(), kDeepest); ++i) {
    patterns.push_back("*" + Pattern::escape(name.substr(dots[dots.size() - 1 - i])));
  }
  return patterns;
}

}  // namespace

std::vector<std::string_view> segmentsOf(std::string_view name) {
  std::vector<std::string_view> segments;
  for (size_t start = 0; start <= name.size(); start += segments.back().size() + 1) {
    segments.push_back(name.substr(start, name.find('.', start) - start));
  }
  return segments;
}

bool isNumber(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string numberWildcard(size_t position) {
  constexpr std::string_view kLetters = "nmk";
  return position < kLetters.size() ? fmt::format("{{{}}}", kLetters[position]) : fmt::format("{{n{}}}", position + 1);
}

std::string withNumbersOpen(std::string_view name) {
  std::vector<std::string> parts;
  size_t numbers = 0;
  for (const std::string_view segment : segmentsOf(name)) {
    parts.push_back(isNumber(segment) ? numberWildcard(numbers++) : Pattern::escape(segment));
  }
  return fmt::to_string(fmt::join(parts, "."));
}

std::vector<std::string> patternsFor(const Checkpoint& checkpoint, const std::vector<int>& entries) {
  if (entries.size() > 1 && entries.size() == checkpoint.entries().size()) return {"*"};
  // How many of the entries each candidate matches; 0 once it has matched any other.
  std::unordered_map<std::string, int64_t> reach;
  std::vector<char> chosen(checkpoint.entries().size());
  for (const int index : entries) {
    chosen[index] = 1;
    for (std::string& pattern : candidatesFor(checkpoint.entries()[index].name)) ++reach[std::move(pattern)];
  }
  for (size_t i = 0; i < chosen.size(); ++i) {
    if (chosen[i]) continue;
    for (const std::string& pattern : candidatesFor(checkpoint.entries()[i].name)) {
      if (const auto found = reach.find(pattern); found != reach.end()) found->second = 0;
    }
  }
  std::vector<std::string> patterns;
  std::unordered_set<std::string> taken;
  for (const int index : entries) {
    const std::string& name = checkpoint.entries()[index].name;
    const std::vector<std::string> candidates = candidatesFor(name);
    if (std::ranges::any_of(candidates, [&](const std::string& pattern) { return taken.contains(pattern); })) continue;
    const auto widest =
        std::ranges::max_element(candidates, {}, [&](const std::string& pattern) { return reach[pattern]; });
    taken.insert(
        patterns.emplace_back(widest != candidates.end() && reach[*widest] > 1 ? *widest : Pattern::escape(name)));
  }
  return patterns;
}

Json matchField(const std::vector<std::string>& patterns) {
  return patterns.size() == 1 ? Json(patterns.front()) : Json(patterns);
}

}  // namespace weighbridge
