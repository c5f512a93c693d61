#include "core/formats/zip/zip_member.h"

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/zip/deflate.h"
#include "core/io/byte_views.h"
#include "core/io/checksums.h"

namespace weighbridge {
namespace {

/// Only the member's own header says where its data starts. That is read on first use, which spares opening a seek
/// for each tensor.
class PackedBytes : public BytesView {
 public:
  PackedBytes(const FilePtr& file, const ZipMember& member)
      : BytesView(file),
        file_(*file),
        name_(member.name),
        headerOffset_(member.headerOffset),
        size_(member.packedSize) {}

  int64_t size() const override { return size_; }
  void read(int64_t offset, int64_t count, std::byte* out) const override {
    checkRange(*this, offset, count);
    file_.read(start() + offset, count, out);
  }
  std::optional<FileRange> fileRange() const override { return FileRange{&file_, start()}; }

  std::string subject() const { return tr("{} in {}", inQuotes(name_), inQuotes(file_.path().string())); }

 private:
  int64_t start() const {
    if (start_ > 0) return start_;
    const std::string header = file_.readString(headerOffset_, kZipLocalHeaderBytes + std::ssize(name_));
    file_.confirmUnchanged();
    if (firstZipMemberName(header) != name_) throw Error("{} is damaged: its zip header is garbled.", subject());
    return start_ = headerOffset_ + static_cast<int64_t>(header.size() + fieldAt<uint16_t>(header, 28));
  }

  const File& file_;
  std::string name_;
  int64_t headerOffset_;
  int64_t size_;
  mutable std::atomic<int64_t> start_ = 0;
};

}  // namespace

std::string_view firstZipMemberName(std::string_view head) {
  if (!head.starts_with(kZipLocalHeader) || std::ssize(head) < kZipLocalHeaderBytes) return {};
  return head.substr(kZipLocalHeaderBytes, fieldAt<uint16_t>(head, 26));
}

BytesPtr openZipMember(const FilePtr& file, const ZipMember& member) {
  auto packed = std::make_shared<const PackedBytes>(file, member);
  if (member.method == kZipDeflated) return inflated(packed, member.size, member.crc, packed->subject());
  // PyTorch can be told to leave the field at zero.
  if (member.crc == 0) return packed;
  return withChecksum(packed, [stored = packed.get(), recorded = member.crc](const Bytes& bytes, Progress& progress) {
    const uint32_t crc = crc32Of(bytes, progress);
    if (crc != recorded) throw crcMismatch(stored->subject(), crc, recorded);
  });
}

Finding truncatedZipFinding(const File& file, std::span<const std::string> cutOff) {
  const std::string path = file.path().string();
  const std::string lost =
      cutOff.empty() ? "" : tr(" and {} ({})", counted(std::ssize(cutOff), "tensor"), listSome(cutOff));
  return {Severity::Error, "truncated",
          tr("{} is truncated: it lacks the directory that ends a zip archive{}. Download or copy it again.",
             inQuotes(path), lost),
          cutOff.empty() ? "" : cutOff.front(), path};
}

}  // namespace weighbridge
