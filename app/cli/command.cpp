#include "app/cli/command.h"

#include <array>
#include <charconv>
#include <cmath>

#include "core/base/text.h"

namespace weighbridge::cli {
namespace {

template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::vector<std::string> Invocation::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [given, value] : arguments) {
    if (given == name) values.push_back(value);
  }
  return values;
}

std::optional<std::string> Invocation::text(std::string_view name) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::optional<double> Invocation::number(std::string_view name, double least) const {
  if (!has(name)) return std::nullopt;
  const auto value = parseNumber<double>(*text(name));
  if (value && std::isfinite(*value) && *value >= least) return value;
  throw Error("{} takes a number of at least {}, such as 1e-3, not {}.", name, least, inQuotes(*text(name)));
}

std::optional<int64_t> Invocation::integer(std::string_view name, int64_t least, int64_t most) const {
  if (!has(name)) return std::nullopt;
  const auto value = parseNumber<int64_t>(*text(name));
  if (value && *value >= least && *value <= most) return value;
  throw Error("{} takes a whole number from {} to {}, not {}.", name, least, most, inQuotes(*text(name)));
}

std::span<const Command* const> allCommands() {
  static const std::array kCommands{&listCommand(), &statsCommand(),   &showCommand(),   &checkCommand(),
                                    &diffCommand(), &suggestCommand(), &convertCommand()};
  return kCommands;
}

}  // namespace weighbridge::cli
