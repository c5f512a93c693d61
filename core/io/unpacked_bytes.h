#pragma once

#include <functional>

#include "core/io/bytes.h"

namespace weighbridge {

/// Produces bytes that are stored in an encoding which can only be decoded from the start.
class Unpacker {
 public:
  virtual ~Unpacker() = default;
  /// Fills `out` with the next `count` bytes, or throws.
  virtual void next(std::byte* out, int64_t count) = 0;
};

/// Random access to the `size` bytes that `start()` unpacks from `packed`. They are unpacked as far as they are read:
/// into memory if they are few, and otherwise into a temporary file. Only those read lately are kept.
/// `verify` unpacks to the end, which is where an Unpacker checks its checksum.
BytesPtr unpackedBytes(BytesPtr packed, int64_t size, std::function<std::unique_ptr<Unpacker>(BytesPtr)> start);

}  // namespace weighbridge
