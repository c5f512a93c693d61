#pragma once

#include <span>

#include "core/formats/zip/zip_records.h"

namespace weighbridge {

/// What goes in front of the member's data. Its length depends only on the name, `size` and `headerOffset`, so room
/// can be left for it before the CRC-32 and the packed size are known. It pads the data's start to `alignment`.
std::string zipLocalHeader(const ZipMember& member, int64_t alignment = 1);

/// What ends the archive, from `offset` on.
std::string zipDirectory(std::span<const ZipMember> members, int64_t offset);

}  // namespace weighbridge
