#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weighbridge {

/// A number that is no character becomes U+FFFD.
void appendUtf8(std::string& text, char32_t code);

/// Removes the first character of a text that is not empty. Where that is not UTF-8, removes one byte and gives
/// nothing.
std::optional<char32_t> takeCharacter(std::string_view& text);

/// Nothing if the text is not valid UTF-8.
std::optional<std::u32string> decodeUtf8(std::string_view text);

}  // namespace weighbridge
