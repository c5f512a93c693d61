#include "core/formats/zip/deflate.h"

#include <isa-l/igzip_lib.h>

#include <array>

#include "core/base/scratch.h"
#include "core/io/checksums.h"
#include "core/io/unpacked_bytes.h"

namespace weighbridge {
namespace {

class Inflater : public Unpacker {
 public:
  Inflater(BytesPtr stream, int64_t size, uint32_t crc, std::string subject)
      : stream_(std::move(stream)), left_(size), recordedCrc_(crc), subject_(std::move(subject)) {
    isal_inflate_init(&state_);
  }

  void next(std::byte* out, int64_t count) override {
    state_.next_out = reinterpret_cast<uint8_t*>(out);
    state_.avail_out = static_cast<uint32_t>(count);
    while (state_.avail_out > 0) {
      if (state_.avail_in == 0) refill(count);
      const std::pair before(state_.avail_in, state_.avail_out);
      if (isal_inflate(&state_) != ISAL_DECOMP_OK || before == std::pair(state_.avail_in, state_.avail_out)) {
        stream_->confirmUnchanged();
        throw Error("{} is damaged: it cannot be decompressed. Download or copy the file again.", subject_);
      }
    }
    crc_ = updateCrc32(crc_, out, count);
    left_ -= count;
    if (left_ > 0 || crc_ == recordedCrc_) return;
    stream_->confirmUnchanged();
    throw crcMismatch(subject_, crc_, recordedCrc_);
  }

 private:
  /// The library inflates ahead as far as its input reaches, so a short read gets little.
  void refill(int64_t wanted) {
    const int64_t count = std::min<int64_t>({wanted + 512, std::ssize(input_), stream_->size() - consumed_});
    stream_->read(consumed_, count, input_.data());
    consumed_ += count;
    state_.next_in = reinterpret_cast<uint8_t*>(input_.data());
    state_.avail_in = static_cast<uint32_t>(count);
  }

  BytesPtr stream_;
  int64_t consumed_ = 0;
  int64_t left_;
  uint32_t crc_ = 0;
  uint32_t recordedCrc_;
  std::string subject_;
  inflate_state state_;
  std::array<std::byte, 64 << 10> input_;
};

}  // namespace

BytesPtr inflated(BytesPtr stream, int64_t size, uint32_t crc, std::string subject) {
  return unpackedBytes(std::move(stream), size, [size, crc, subject = std::move(subject)](BytesPtr packed) {
    return std::make_unique<Inflater>(std::move(packed), size, crc, subject);
  });
}

std::string deflatePiece(const std::byte* data, int64_t count, bool isLast) {
  const int64_t room = count + count / 8 + 1024;
  const Scratch output(room);
  const Scratch tables(ISAL_DEF_LVL1_DEFAULT);
  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = tables.data<uint8_t>();
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.end_of_stream = isLast;
  stream.flush = isLast ? NO_FLUSH : FULL_FLUSH;
  stream.next_in = const_cast<uint8_t*>(reinterpret_cast<const uint8_t*>(data));
  stream.avail_in = static_cast<uint32_t>(count);
  stream.next_out = output.data<uint8_t>();
  stream.avail_out = static_cast<uint32_t>(room);
  if (const int code = isal_deflate_stateless(&stream); code != COMP_OK) throw Error("Deflate failed ({}).", code);
  return {output.data<char>(), stream.total_out};
}

Error crcMismatch(std::string_view subject, uint32_t found, uint32_t recorded) {
  return Error("{} fails its checksum: the CRC-32 is {:08x}, and the file records {:08x}. Download or copy it again.",
               subject, found, recorded);
}

}  // namespace weighbridge
