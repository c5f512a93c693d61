#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/kernels/bits.h"

// What reading and writing zip archives share. Neither libzip nor minizip says where a member's data lies, aligns it,
// or takes data compressed on several cores.
namespace weighbridge {

inline constexpr std::string_view kZipLocalHeader = "PK\3\4";
inline constexpr std::string_view kZipDescriptor = "PK\7\10";
inline constexpr std::string_view kZipDirectoryEntry = "PK\1\2";
inline constexpr std::string_view kZip64End = "PK\6\6";
inline constexpr std::string_view kZip64Locator = "PK\6\7";
inline constexpr std::string_view kZipEnd = "PK\5\6";
inline constexpr int64_t kZipLocalHeaderBytes = 30;
/// In a 32-bit field: the value is in the zip64 extra field.
inline constexpr uint32_t kSeeZip64 = 0xFFFFFFFF;
inline constexpr uint16_t kZip64ExtraId = 1;
inline constexpr uint16_t kZipStored = 0;
inline constexpr uint16_t kZipDeflated = 8;

template <class Number>
Number fieldAt(std::string_view record, size_t offset) {
  return loadAs<Number>(reinterpret_cast<const std::byte*>(record.data() + offset));
}

struct ZipMember {
  std::string name;
  uint16_t method = kZipStored;
  uint32_t crc = 0;
  int64_t size = 0;
  int64_t packedSize = 0;
  int64_t headerOffset = 0;
  /// In an archive that has lost its end: the member's own end is gone too.
  bool isCutOff = false;
};

}  // namespace weighbridge
