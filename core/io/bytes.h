#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/tensor/tensor.h"

namespace weighbridge {

/// Bytes that can be read at any offset, from any thread.
class Bytes {
 public:
  virtual ~Bytes() = default;

  virtual int64_t size() const = 0;
  /// Reads all `count` bytes or throws.
  virtual void read(int64_t offset, int64_t count, std::byte* out) const = 0;
  /// Throws if what was read so far may be a mix of old and new contents.
  virtual void confirmUnchanged() const {}
  /// Where these bytes start, if they lie in a file as they are.
  virtual std::optional<FileRange> fileRange() const { return std::nullopt; }
  /// Throws if the bytes fail a checksum that their format keeps. Heeds `progress` but does not advance it.
  virtual void verify(Progress& /*progress*/) const {}

  std::string readString(int64_t offset, int64_t count) const;
};

using BytesPtr = std::shared_ptr<const Bytes>;

BytesPtr bytesInMemory(std::string contents);

}  // namespace weighbridge
