#include "core/io/cursor.h"

#include <utility>

#include "core/base/translation.h"

namespace weighbridge {

std::string_view Cursor::take(uint64_t count) {
  constexpr int64_t kFirstBuffer = 512;
  constexpr int64_t kLargestBuffer = 64 << 10;
  const int64_t start = position_;
  skip(count);
  if (position_ > bufferStart_ + std::ssize(buffer_) || start < bufferStart_) {
    const int64_t ahead = std::clamp<int64_t>(4 * std::ssize(buffer_), kFirstBuffer, kLargestBuffer);
    buffer_.resize(std::max(position_ - start, std::min(ahead, size_ - start)));
    bytes_->read(start, std::ssize(buffer_), reinterpret_cast<std::byte*>(buffer_.data()));
    bufferStart_ = start;
  }
  return {buffer_.data() + (start - bufferStart_), count};
}

void Cursor::skip(uint64_t count) {
  if (std::cmp_greater(count, remaining())) {
    throw Error("{} is truncated or damaged: its header runs past its end. Download or copy it again.", subject_);
  }
  position_ += static_cast<int64_t>(count);
}

std::string Cursor::takeLine() {
  constexpr size_t kLongestLine = 64 << 10;
  std::string line;
  for (char next = take(1).front(); next != '\n'; next = take(1).front()) {
    if (line.size() == kLongestLine) throw damaged(tr("a line in its header does not end"));
    line += next;
  }
  return line;
}

Error Cursor::damaged(std::string_view what) const {
  return Error("{} is damaged: {}.", subject_, what);
}

}  // namespace weighbridge
