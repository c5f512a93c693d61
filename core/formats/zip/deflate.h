#pragma once

#include <string>

#include "core/io/bytes.h"

namespace weighbridge {

/// The `size` bytes that a raw deflate stream holds. Reading the last of them checks `crc`.
/// Errors start with `subject`.
BytesPtr inflated(BytesPtr stream, int64_t size, uint32_t crc, std::string subject);

/// Compresses one piece of a stream on its own. The pieces, joined in order, are the stream.
std::string deflatePiece(const std::byte* data, int64_t count, bool isLast);

/// What a zip member that fails its CRC-32 is refused with.
Error crcMismatch(std::string_view subject, uint32_t found, uint32_t recorded);

}  // namespace weighbridge
