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

std::optional<char32_t> takeCharacter(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text.front());
  text.remove_prefix(1);
  const int ones = std::countl_one(lead);
  if (ones == 0) return lead;
  const int following = ones - 1;
  if (following == 0 || following > 3 || following > std::ssize(text)) return std::nullopt;
  char32_t code = lead & 0x7F >> ones;
  for (const char byte : text.substr(0, following)) {
    if ((byte & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3F);
  }
  if (!isCharacter(code) || continuationBytesOf(code) != following) return std::nullopt;
  text.remove_prefix(following);
  return code;
}

std::optional<std::u32string> decodeUtf8(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) {
    const auto code = takeCharacter(text);
    if (!code) return std::nullopt;
    codes += *code;
  }
  return codes;
}

}  // namespace weighbridge
