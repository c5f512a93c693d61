#include "core/edit/generalise.h"

#include <unordered_map>
#include <unordered_set>

#include "core/edit/pattern.h"
#include "core/tensor/names.h"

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

std::string numberWildcard(size_t position) {
  constexpr std::string_view kLetters = "nmk";
  return position < kLetters.size() ? fmt::format("{{{}}}", kLetters[position]) : fmt::format("{{n{}}}", position + 1);
}

std::string withNumbersOpen(std::string_view name) {
  std::vector<std::string> parts;
  size_t numbers = 0;
  for (const std::string_view segment : partsOfName(name)) {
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

std::vector<std::string> completionsOf(const std::string& typed, const Checkpoint& checkpoint) {
  constexpr size_t kMostCompletions = 40;
  const bool isUnfinished = typed.ends_with('\\') || std::ranges::count(typed, '{') != std::ranges::count(typed, '}');
  if (typed.starts_with("re:") || typed.ends_with('*') || isUnfinished) return {};
  const Pattern start(typed + "*");
  const std::string nextWildcard = typed + numberWildcard(std::ranges::count(typed, '{')) + ".";
  std::vector<std::string> found;
  for (const int index : checkpoint.naturalOrder()) {
    const auto captures = start.captures(checkpoint.entries()[index].name);
    if (!captures || captures->back().empty()) continue;
    const std::string_view rest = captures->back();
    const size_t dot = rest.find('.');
    const std::string completion = typed + Pattern::escape(rest.substr(0, dot)) + (dot == rest.npos ? "" : ".");
    if (found.empty() && typed.ends_with('.') && dot != rest.npos && isNumber(rest.substr(0, dot)))
      found.push_back(nextWildcard);
    if (std::ranges::count(found, completion) == 0) found.push_back(completion);
    if (found.size() >= kMostCompletions) break;
  }
  return found;
}

Json matchField(const std::vector<std::string>& patterns) {
  return patterns.size() == 1 ? Json(patterns.front()) : Json(patterns);
}

}  // namespace weighbridge
