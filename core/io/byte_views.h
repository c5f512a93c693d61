#pragma once

#include <functional>

#include "core/io/bytes.h"

// Lazy views of stored bytes. Those that rewrite elements must be read in whole elements.
namespace weighbridge {

inline void checkRange(const Bytes& bytes, int64_t offset, int64_t count) {
  if (offset < 0 || count < 0 || count > bytes.size() - offset) throw Error("its data ends early");
}

/// Passes everything on to `inner`; a view overrides what differs.
class BytesView : public Bytes {
 public:
  explicit BytesView(BytesPtr viewed) : inner(std::move(viewed)) {}

  int64_t size() const override { return inner->size(); }
  void read(int64_t offset, int64_t count, std::byte* out) const override { inner->read(offset, count, out); }
  void confirmUnchanged() const override { inner->confirmUnchanged(); }
  std::optional<FileRange> fileRange() const override { return inner->fileRange(); }
  void verify(Progress& progress) const override { inner->verify(progress); }

 protected:
  const BytesPtr inner;
};

/// As much of the range as `bytes` has.
BytesPtr windowOf(BytesPtr bytes, int64_t offset, int64_t size);

/// Lets `rewrite(data, count)` change whatever is read.
BytesPtr rewritten(BytesPtr bytes, std::function<void(std::byte*, int64_t)> rewrite);

/// Big-endian elements as little-endian ones. `dtype` is not stored in blocks.
BytesPtr byteSwapped(BytesPtr bytes, DType dtype);

}  // namespace weighbridge
