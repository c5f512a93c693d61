#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "core/base/error.h"
#include "core/base/unicode.h"

namespace weighbridge {
namespace {

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

std::string withUnit(double value, double step, std::span<const std::string_view> units) {
  size_t unit = 0;
  for (value /= step; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= step;
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

std::string_view digitsAt(std::string_view text, size_t start) {
  size_t end = start;
  while (end < text.size() && isDigit(text[end])) ++end;
  return text.substr(start, end - start);
}

std::string_view withoutLeadingZeros(std::string_view digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

/// The controls after ASCII's letters, the line separators, and the changes of writing direction.
bool steersDisplay(char32_t code) {
  return (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

/// Names in a model share long beginnings, so this goes a word at a time.
size_t sharedLength(std::string_view a, std::string_view b) {
  constexpr size_t kWord = 8;
  const size_t end = std::min(a.size(), b.size());
  size_t at = 0;
  while (at + kWord <= end && std::memcmp(&a[at], &b[at], kWord) == 0) at += kWord;
  while (at < end && a[at] == b[at]) ++at;
  return at;
}

}  // namespace

std::string inQuotes(std::string_view text) {
  constexpr size_t kLongest = 300;
  return text.size() > kLongest ? fmt::format("'{:.{}}…'", text, kLongest) : fmt::format("'{}'", text);
}

std::string listSome(std::span<const std::string> names, size_t most) {
  const size_t shown = std::min(most, names.size());
  std::string text;
  for (size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == names.size() ? tr(" and ") : ", ";
    text += inQuotes(names[i]);
  }
  if (shown < names.size()) text += tr(" and {} more", formatExact(std::ssize(names) - shown));
  return text;
}

std::string counted(int64_t count, std::string_view one, std::string_view many) {
  if (const std::string noun = translationOf(one, count); !noun.empty()) return formatExact(count) + " " + noun;
  if (count == 1) return fmt::format("1 {}", one);
  return fmt::format("{} {}{}", formatExact(count), many.empty() ? one : many, many.empty() ? "s" : "");
}

std::string formatExact(int64_t count) {
  std::string text = std::to_string(count);
  for (int64_t at = std::ssize(text) - 3; at > (count < 0 ? 1 : 0); at -= 3) text.insert(at, 1, ',');
  return text;
}

std::string formatCount(int64_t count) {
  static constexpr std::array<std::string_view, 4> kUnits{"K", "M", "B", "T"};
  return count < 100'000 ? formatExact(count) : withUnit(static_cast<double>(count), 1000, kUnits);
}

std::string formatBytes(int64_t bytes) {
  static constexpr std::array<std::string_view, 5> kUnits{"KiB", "MiB", "GiB", "TiB", "PiB"};
  return bytes < 1000 ? fmt::format("{} B", bytes) : withUnit(static_cast<double>(bytes), 1024, kUnits);
}

std::string formatValue(double value, int digits) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Inf" : "-Inf";
  if (std::abs(value) >= std::pow(10.0, digits) - 0.5 && std::abs(value) < 1e6) return fmt::format("{:.0f}", value);
  std::string text = fmt::format("{:.{}g}", value, digits);
  const size_t e = text.find('e');
  return e == std::string::npos ? text : fmt::format("{}e{}", text.substr(0, e), std::stoi(text.substr(e + 1)));
}

std::string formatShare(double fraction) {
  if (fraction <= 0) return "0%";
  if (fraction >= 1) return "100%";
  if (fraction < 0.0005) return "<0.1%";
  if (fraction >= 0.9995) return ">99.9%";
  return fmt::format("{:.1f}%", fraction * 100);
}

std::string formatChange(double fraction) {
  const double percent = fraction * 100;
  return percent >= 0.1 && percent < 99.5 ? fmt::format("{:#.3g}%", percent) : formatValue(percent, 2) + "%";
}

int64_t parseByteSize(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, double>, 10> kUnits{{{"", 1},
                                                                               {"b", 1},
                                                                               {"kb", 1e3},
                                                                               {"mb", 1e6},
                                                                               {"gb", 1e9},
                                                                               {"tb", 1e12},
                                                                               {"kib", 0x1p10},
                                                                               {"mib", 0x1p20},
                                                                               {"gib", 0x1p30},
                                                                               {"tib", 0x1p40}}};
  std::string spelled = lowercase(text);
  std::erase(spelled, ' ');
  double number = 0;
  const std::string_view unit = std::from_chars(spelled.data(), spelled.data() + spelled.size(), number).ptr;
  for (const auto& [name, factor] : kUnits) {
    if (name == unit && number * factor >= 1 && number * factor < 0x1p62) return std::llround(number * factor);
  }
  throw Error("{} is not a size. Write it like 5GB, 500MB or 2GiB.", inQuotes(text));
}

std::string escapeControls(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string safe;
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text.front());
    const auto code = takeCharacter(text);
    if (!code || *code < ' ') {
      safe += lead == '\n' ? "\\n" : lead == '\t' ? "\\t" : fmt::format("\\x{:02x}", lead);
    } else if (steersDisplay(*code)) {
      safe += fmt::format("\\u{:04x}", static_cast<uint32_t>(*code));
    } else {
      appendUtf8(safe, *code);
    }
  }
  return safe;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool naturalLess(std::string_view a, std::string_view b) {
  const size_t at = sharedLength(a, b);
  size_t numberStart = at;
  while (numberStart > 0 && isDigit(a[numberStart - 1])) --numberStart;
  const std::string_view digitsA = digitsAt(a, numberStart);
  const std::string_view digitsB = digitsAt(b, numberStart);
  if (!digitsA.empty() && !digitsB.empty() && digitsA != digitsB) {
    const std::string_view x = withoutLeadingZeros(digitsA);
    const std::string_view y = withoutLeadingZeros(digitsB);
    return std::tuple(x.size(), x, digitsA.size()) < std::tuple(y.size(), y, digitsB.size());
  }
  const auto weight = [at](std::string_view text) {
    return at == text.size() ? -2 : text[at] == '.' ? -1 : static_cast<unsigned char>(text[at]);
  };
  return weight(a) < weight(b);
}

}  // namespace weighbridge
