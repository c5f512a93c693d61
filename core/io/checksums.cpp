#include "core/io/checksums.h"

#include <isa-l/crc.h>
#include <openssl/evp.h>
#include <zlib.h>

#include <array>
#include <mutex>

#include "core/base/scratch.h"
#include "core/io/byte_views.h"
#include "core/io/chunks.h"

namespace weighbridge {
namespace {

template <class Digest>
void feed(const Bytes& bytes, int64_t first, int64_t end, Progress& progress, const Digest& digest) {
  const Scratch buffer(kChunkBytes);
  for (; first < end; first += kChunkBytes) {
    progress.throwIfStopped();
    const int64_t count = std::min(kChunkBytes, end - first);
    bytes.read(first, count, buffer.data());
    digest(buffer.data(), count);
  }
  bytes.confirmUnchanged();
}

class ChecksummedBytes : public BytesView {
 public:
  ChecksummedBytes(BytesPtr bytes, std::function<void(const Bytes&, Progress&)> check)
      : BytesView(std::move(bytes)), check_(std::move(check)) {}

  void verify(Progress& progress) const override {
    const std::scoped_lock lock(mutex_);
    if (!passed_) check_(*inner, progress);
    passed_ = true;
  }

 private:
  std::function<void(const Bytes&, Progress&)> check_;
  mutable std::mutex mutex_;
  mutable bool passed_ = false;
};

}  // namespace

uint32_t updateCrc32(uint32_t crc, const std::byte* data, int64_t count) {
  return crc32_gzip_refl(crc, reinterpret_cast<const unsigned char*>(data), count);
}

uint32_t joinCrc32(uint32_t first, uint32_t second, int64_t secondBytes) {
  return crc32_combine(first, second, secondBytes);
}

uint32_t crc32Of(const Bytes& bytes, Progress& progress) {
  constexpr int64_t kPiece = 4 << 20;
  const auto endOf = [&](int64_t piece) { return std::min(bytes.size(), (piece + 1) * kPiece); };
  std::vector<uint32_t> crcs((bytes.size() + kPiece - 1) / kPiece);
  parallelFor(std::ssize(crcs), [&](int64_t i) {
    feed(bytes, i * kPiece, endOf(i), progress,
         [&](const std::byte* data, int64_t count) { crcs[i] = updateCrc32(crcs[i], data, count); });
  });
  uint32_t crc = 0;
  for (int64_t i = 0; i < std::ssize(crcs); ++i) crc = joinCrc32(crc, crcs[i], endOf(i) - i * kPiece);
  return crc;
}

std::string sha256Of(const Bytes& bytes, Progress& progress) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!context || !EVP_DigestInit(context.get(), EVP_sha256())) throw Error("OpenSSL offers no SHA-256.");
  feed(bytes, 0, bytes.size(), progress,
       [&](const std::byte* data, int64_t count) { EVP_DigestUpdate(context.get(), data, count); });
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal(context.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

BytesPtr withChecksum(BytesPtr bytes, std::function<void(const Bytes&, Progress&)> check) {
  return std::make_shared<ChecksummedBytes>(std::move(bytes), std::move(check));
}

}  // namespace weighbridge
