#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>

namespace weighbridge {

/// Gives the user's wording for an English text, or nothing if there is none. `count` chooses a noun's plural form, and
/// is -1 otherwise. It is called from any thread.
using Translator = std::string (*)(const std::string& english, int64_t count);

/// Without one the core speaks English. Set it before any other call, since tables of titles are made once.
void setTranslator(Translator translator);
std::string translationOf(std::string_view english, int64_t count = -1);

std::string formatTranslated(fmt::string_view english, fmt::format_args arguments);

/// As `fmt::format`, for words that a person reads. Never for what goes into a checkpoint or a recipe.
template <class... Arguments>
std::string tr(fmt::format_string<Arguments...> english, Arguments&&... arguments) {
  return formatTranslated(english, fmt::make_format_args(arguments...));
}

}  // namespace weighbridge
