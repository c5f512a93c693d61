#include "core/io/bytes.h"

#include <cstring>

namespace weighbridge {
namespace {

class MemoryBytes : public Bytes {
 public:
  explicit MemoryBytes(std::string contents) : contents_(std::move(contents)) {}

  int64_t size() const override { return std::ssize(contents_); }
  void read(int64_t offset, int64_t count, std::byte* out) const override {
    if (offset < 0 || count > size() - offset) throw Error("its data ends early");
    if (count > 0) std::memcpy(out, contents_.data() + offset, count);
  }

 private:
  std::string contents_;
};

}  // namespace

std::string Bytes::readString(int64_t offset, int64_t count) const {
  std::string text(count, '\0');
  read(offset, count, reinterpret_cast<std::byte*>(text.data()));
  return text;
}

BytesPtr bytesInMemory(std::string contents) {
  return std::make_shared<MemoryBytes>(std::move(contents));
}

}  // namespace weighbridge
