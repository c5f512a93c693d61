#include "core/io/byte_views.h"

#include <algorithm>
#include <cstring>

#include "core/kernels/bits.h"

namespace weighbridge {
namespace {

class WindowBytes : public BytesView {
 public:
  WindowBytes(BytesPtr bytes, int64_t offset, int64_t size)
      : BytesView(std::move(bytes)),
        offset_(std::clamp<int64_t>(offset, 0, inner->size())),
        size_(std::clamp<int64_t>(size, 0, inner->size() - offset_)) {}

  int64_t size() const override { return size_; }
  void read(int64_t offset, int64_t count, std::byte* out) const override {
    checkRange(*this, offset, count);
    inner->read(offset_ + offset, count, out);
  }
  std::optional<FileRange> fileRange() const override {
    std::optional<FileRange> range = inner->fileRange();
    if (range) range->offset += offset_;
    return range;
  }

 private:
  int64_t offset_;
  int64_t size_;
};

class RewrittenBytes : public BytesView {
 public:
  RewrittenBytes(BytesPtr bytes, std::function<void(std::byte*, int64_t)> rewrite)
      : BytesView(std::move(bytes)), rewrite_(std::move(rewrite)) {}

  void read(int64_t offset, int64_t count, std::byte* out) const override {
    inner->read(offset, count, out);
    rewrite_(out, count);
  }
  std::optional<FileRange> fileRange() const override { return std::nullopt; }

 private:
  std::function<void(std::byte*, int64_t)> rewrite_;
};

template <class Word>
void swapWords(std::byte* data, int64_t count) {
  for (const std::byte* end = data + count; data < end; data += sizeof(Word)) {
    const auto swapped = static_cast<Word>(__builtin_bswap64(loadAs<Word>(data)) >> (64 - 8 * sizeof(Word)));
    std::memcpy(data, &swapped, sizeof(Word));
  }
}

}  // namespace

BytesPtr windowOf(BytesPtr bytes, int64_t offset, int64_t size) {
  return std::make_shared<WindowBytes>(std::move(bytes), offset, size);
}

BytesPtr rewritten(BytesPtr bytes, std::function<void(std::byte*, int64_t)> rewrite) {
  return std::make_shared<RewrittenBytes>(std::move(bytes), std::move(rewrite));
}

BytesPtr byteSwapped(BytesPtr bytes, DType dtype) {
  const int word = info(dtype).blockBytes / (info(dtype).kind == DTypeKind::Complex ? 2 : 1);
  if (word < 2) return bytes;
  return rewritten(std::move(bytes), word == 2   ? swapWords<uint16_t>
                                     : word == 4 ? swapWords<uint32_t>
                                                 : swapWords<uint64_t>);
}

}  // namespace weighbridge
