#include "core/base/python_json.h"

#include <array>
#include <cmath>
#include <limits>

namespace weighbridge {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();
constexpr std::array<std::pair<std::string_view, double>, 3> kNonFiniteWords{
    {{"NaN", std::numeric_limits<double>::quiet_NaN()}, {"Infinity", kInfinite}, {"-Infinity", -kInfinite}}};
/// No real text starts like this.
constexpr std::string_view kMark = "\1\2\3";
constexpr std::string_view kSpelledMark = R"("\u0001\u0002\u0003)";

void forEachLeaf(Json& value, void (*visit)(Json&)) {
  if (!value.is_structured()) return visit(value);
  for (Json& item : value) forEachLeaf(item, visit);
}

}  // namespace

std::string markNonFinite(std::string text) {
  if (text.find("NaN") == std::string::npos && text.find("Infinity") == std::string::npos) return text;
  std::string marked;
  bool inString = false;
  for (std::string_view rest = text; !rest.empty();) {
    const auto* word =
        std::ranges::find_if(kNonFiniteWords, [&](const auto& row) { return rest.starts_with(row.first); });
    const bool isWord = !inString && word != kNonFiniteWords.end();
    const std::string_view piece = rest.substr(0, isWord ? word->first.size() : rest.front() == '\\' ? 2 : 1);
    inString ^= piece == "\"";
    marked.append(isWord ? kSpelledMark : "").append(piece).append(isWord ? "\"" : "");
    rest.remove_prefix(piece.size());
  }
  return marked;
}

void restoreNonFinite(Json& value) {
  forEachLeaf(value, [](Json& leaf) {
    if (!leaf.is_string() || !leaf.get_ref<const std::string&>().starts_with(kMark)) return;
    const std::string marked = leaf.get<std::string>().substr(kMark.size());
    for (const auto& [word, number] : kNonFiniteWords) {
      if (marked == word) leaf = number;
    }
  });
}

Json parsePythonJson(std::string text, std::string_view subject) {
  Json value = parseJson(markNonFinite(std::move(text)), subject);
  restoreNonFinite(value);
  return value;
}

std::string dumpPythonJson(Json value, int indent) {
  forEachLeaf(value, [](Json& leaf) {
    const double number = leaf.is_number_float() ? leaf.get<double>() : 0;
    if (!std::isfinite(number))
      leaf = std::string(kMark).append(kNonFiniteWords[std::isnan(number) ? 0 : number > 0 ? 1 : 2].first);
  });
  const std::string marked = dumpJson(value, indent);
  std::string text;
  size_t done = 0;
  for (size_t at = 0; (at = marked.find(kSpelledMark, done)) != std::string::npos;) {
    const size_t start = at + kSpelledMark.size();
    const std::string_view word = std::string_view(marked).substr(start, marked.find('"', start) - start);
    const bool isWord = std::ranges::any_of(kNonFiniteWords, [&](const auto& row) { return row.first == word; });
    text.append(marked, done, (isWord ? at : start) - done).append(isWord ? word : "");
    done = isWord ? start + word.size() + 1 : start;
  }
  return text.append(marked, done);
}

}  // namespace weighbridge
