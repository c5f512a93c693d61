#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <string_view>

#include "core/io/bytes.h"

namespace weighbridge {

/// Reads a binary header from front to back through a small buffer. It checks every length against what is left
/// before it allocates, and throws "`subject` is truncated…" if that is too little.
class Cursor {
 public:
  Cursor(BytesPtr bytes, std::string subject, int64_t position = 0)
      : bytes_(std::move(bytes)), subject_(std::move(subject)), size_(bytes_->size()), position_(position) {}

  const BytesPtr& bytes() const { return bytes_; }
  const std::string& subject() const { return subject_; }
  int64_t position() const { return position_; }
  int64_t remaining() const { return size_ - position_; }

  /// Valid until the next call.
  std::string_view take(uint64_t count);
  void skip(uint64_t count);
  /// Up to a line feed, which is passed.
  std::string takeLine();

  template <class Number>
  Number takeNumber(std::endian order = std::endian::little) {
    std::array<char, sizeof(Number)> bytes{};
    std::ranges::copy(take(sizeof(Number)), bytes.begin());
    if (order == std::endian::big) std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
  }

  /// "`subject` is damaged: `what`."
  Error damaged(std::string_view what) const;

 private:
  BytesPtr bytes_;
  std::string subject_;
  int64_t size_;
  int64_t position_;
  std::string buffer_;
  int64_t bufferStart_ = 0;
};

/// Appends a number's little-endian bytes.
template <class Number>
void appendNumber(std::string& bytes, std::type_identity_t<Number> value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace weighbridge
