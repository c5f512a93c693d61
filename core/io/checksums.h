#pragma once

#include <functional>
#include <string>

#include "core/io/bytes.h"

// These heed `progress` but do not advance it: they run beside the pass that does.
namespace weighbridge {

/// Zip's CRC-32, continued from `crc`.
uint32_t updateCrc32(uint32_t crc, const std::byte* data, int64_t count);
/// The CRC-32 of two runs of bytes, one after the other.
uint32_t joinCrc32(uint32_t first, uint32_t second, int64_t secondBytes);
/// On all cores.
uint32_t crc32Of(const Bytes& bytes, Progress& progress);

/// In lower-case hexadecimal.
std::string sha256Of(const Bytes& bytes, Progress& progress);

/// Bytes whose `verify` runs `check`, which throws on a mismatch. Once it has passed, it is not run again.
BytesPtr withChecksum(BytesPtr bytes, std::function<void(const Bytes&, Progress&)> check);

}  // namespace weighbridge
