#include "core/base/unicode.h"

#include <bit>
#include <cstdint>

namespace weighbridge {
namespace {

bool isCharacter(char32_t code) {
  return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
}

int continuationBytesOf(char32_t code) {
  return (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

}  // namespace

void appendUtf8(std::string& text, char32_t code) {
  if (!isCharacter(code)) code = 0xFFFD;
  const int following = continuationBytesOf(code);
  text += static_cast<char>(following == 0 ? code : 0xFF80 >> following | code >> 6 * following);
  for (int i = following; i-- > 0;) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

std::optional<std::u32string> decodeUtf8(std::string_view text) {
  std::u32string codes;
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<uint8_t>(text[at++]);
    const int ones = std::countl_one(lead);
    if (ones == 1 || ones > 4) return std::nullopt;
    char32_t code = lead & 0x7F >> ones;
    for (int i = 1; i < ones; ++i, ++at) {
      if (at == text.size() || (text[at] & 0xC0) != 0x80) return std::nullopt;
      code = code << 6 | (text[at] & 0x3F);
    }
    if (!isCharacter(code) || (ones > 0 && continuationBytesOf(code) != ones - 1)) return std::nullopt;
    codes += code;
  }
  return codes;
}

}  // namespace weighbridge
