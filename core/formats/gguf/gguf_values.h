#pragma once

#include "core/io/cursor.h"
#include "core/tensor/metadata.h"

// GGUF's typed values. MetadataEntry::storedType lists the types in the order the file does, separated by spaces:
// "u32", "array string", or "array array i32 f32" for an array of two arrays.
namespace weighbridge {

/// Reads the parts of a header, in the file's version and byte order.
class GgufCursor : public Cursor {
 public:
  /// Reads the magic and the version.
  GgufCursor(BytesPtr bytes, std::string subject);

  bool isBigEndian() const { return order_ == std::endian::big; }
  template <class Number>
  Number number() {
    return takeNumber<Number>(order_);
  }
  /// A count, a length or a size, which version 1 kept in 32 bits.
  uint64_t count() { return version_ == 1 ? number<uint32_t>() : number<uint64_t>(); }
  std::string text();
  MetadataEntry metadataEntry();

 private:
  uint32_t takeType(std::string& storedType);
  Json value(uint32_t type, int depth, std::string& storedType);

  uint32_t version_ = 0;
  std::endian order_ = std::endian::little;
  uint64_t values_ = 0;
};

void appendGgufText(std::string& out, std::string_view text);

/// In its stored type, or without one in the type that llama.cpp would expect.
/// Throws an Error that completes "the entry …" if the value does not fit.
void appendGgufEntry(std::string& out, const MetadataEntry& entry);

}  // namespace weighbridge
