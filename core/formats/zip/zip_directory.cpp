#include "core/formats/zip/zip_directory.h"

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/limits.h"
#include "core/io/cursor.h"

namespace weighbridge {
namespace {

constexpr uint16_t kEncryptedFlag = 1;
constexpr uint16_t kSizeFollowsFlag = 8;

/// Up to `count` bytes, as far as the file has them.
std::string peek(const File& file, int64_t offset, int64_t count) {
  return offset < 0 || offset > file.size() ? "" : file.readString(offset, std::min(count, file.size() - offset));
}

void applyZip64Extra(std::string_view extra, ZipMember& member) {
  while (extra.size() >= 4) {
    std::string_view field = extra.substr(4, fieldAt<uint16_t>(extra, 2));
    const bool isZip64 = fieldAt<uint16_t>(extra, 0) == kZip64ExtraId;
    extra.remove_prefix(4 + field.size());
    for (int64_t* value : {&member.size, &member.packedSize, &member.headerOffset}) {
      if (!isZip64 || *value != kSeeZip64 || field.size() < 8) continue;
      *value = fieldAt<int64_t>(field, 0);
      field.remove_prefix(8);
    }
  }
}

/// `fields` are the 24 bytes from the flags to the extra field's length, which both kinds of header share.
ZipMember takeMember(const std::string& fields, int64_t headerOffset, Cursor& cursor) {
  constexpr int64_t kDeflateRatio = 1040;
  ZipMember member{.name = std::string(cursor.take(fieldAt<uint16_t>(fields, 20))),
                   .method = fieldAt<uint16_t>(fields, 2),
                   .crc = fieldAt<uint32_t>(fields, 8),
                   .size = fieldAt<uint32_t>(fields, 16),
                   .packedSize = fieldAt<uint32_t>(fields, 12),
                   .headerOffset = headerOffset};
  applyZip64Extra(cursor.take(fieldAt<uint16_t>(fields, 22)), member);
  if (fieldAt<uint16_t>(fields, 0) & kEncryptedFlag) {
    throw Error("{} is an encrypted zip archive. Unpack it with its password first.", cursor.subject());
  }
  if (member.method != kZipStored && member.method != kZipDeflated) {
    throw Error("{} compresses {} with zip method {}; only stored and deflated members are read.", cursor.subject(),
                inQuotes(member.name), member.method);
  }
  const bool fits =
      member.method == kZipStored ? member.size == member.packedSize : member.size / kDeflateRatio <= member.packedSize;
  if (!fits || std::min({member.size, member.packedSize, member.headerOffset}) < 0 ||
      std::max(member.packedSize, member.headerOffset) > kMaxFileOffset) {
    throw cursor.damaged(tr("the sizes of its member {} are impossible", inQuotes(member.name)));
  }
  return member;
}

struct DirectoryPlace {
  int64_t offset;
  int64_t size;
  /// Where the records that describe the directory start.
  int64_t end;
  uint64_t count;
};

std::optional<DirectoryPlace> findDirectory(const File& file) {
  constexpr int64_t kEndBytes = 22;
  constexpr int64_t kLocatorBytes = 20;
  constexpr int64_t kEnd64Bytes = 56;
  const int64_t tailStart = std::max<int64_t>(0, file.size() - kEndBytes - 0xFFFF);
  const std::string tail = file.readString(tailStart, file.size() - tailStart);
  if (std::ssize(tail) < kEndBytes) return std::nullopt;
  // The signature can also occur by chance, in the weights of a truncated file.
  for (size_t at = tail.size() - kEndBytes + 1; at > 0 && (at = tail.rfind(kZipEnd, at - 1)) != std::string::npos;) {
    const int64_t end = tailStart + static_cast<int64_t>(at);
    const std::string locator = peek(file, end - kLocatorBytes, kLocatorBytes);
    if (!locator.starts_with(kZip64Locator)) {
      // The disk numbers, which only an archive with zip64 records may fill with ones.
      if (fieldAt<uint32_t>(tail, at + 4) != 0) continue;
      return DirectoryPlace{fieldAt<uint32_t>(tail, at + 16), fieldAt<uint32_t>(tail, at + 12), end,
                            fieldAt<uint16_t>(tail, at + 10)};
    }
    const int64_t end64 = end - kLocatorBytes - kEnd64Bytes;
    const std::string record = peek(file, end64, kEnd64Bytes);
    if (record.starts_with(kZip64End))
      return DirectoryPlace{fieldAt<int64_t>(record, 48), fieldAt<int64_t>(record, 40), end64,
                            fieldAt<uint64_t>(record, 32)};
  }
  return std::nullopt;
}

/// Finds the descriptor that records its own distance from `start`.
std::optional<int64_t> searchStoredSize(const File& file, int64_t start) {
  constexpr int64_t kStep = 4096;
  constexpr int64_t kOverlap = 12;
  for (int64_t done = 0; done < std::min(kMaxHeaderBytes, file.size() - start); done += kStep) {
    const std::string piece = peek(file, start + done, kStep + kOverlap);
    for (size_t at = 0; (at = piece.find(kZipDescriptor, at)) != std::string::npos; ++at) {
      if (at + kOverlap <= piece.size() && fieldAt<uint32_t>(piece, at + 8) == done + at) return done + at;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::vector<ZipMember>> readZipDirectory(const FilePtr& file) {
  const std::optional<DirectoryPlace> place = findDirectory(*file);
  if (!place) return std::nullopt;
  Cursor cursor(file, inQuotes(file->path().string()), place->offset);
  if (place->offset < 0 || place->offset > place->end || place->end - place->offset != place->size) {
    throw cursor.damaged(
        tr("its zip directory is not where it says. It may be several archives in a row, as is a download that was "
           "started over in the same file, or a piece of a distributed checkpoint"));
  }
  // Some writers let the count wrap around, so it is the directory's size that ends the list.
  checkTensorCount(place->count, cursor.subject());
  std::vector<ZipMember> members;
  int64_t room = place->offset;
  while (cursor.position() < place->end) {
    const std::string entry(cursor.take(46));
    if (!entry.starts_with(kZipDirectoryEntry)) throw cursor.damaged(tr("its zip directory is garbled"));
    checkTensorCount(std::ssize(members), cursor.subject());
    members.push_back(takeMember(entry.substr(8, 24), fieldAt<uint32_t>(entry, 42), cursor));
    cursor.skip(fieldAt<uint16_t>(entry, 32));
    // Members that share their bytes would multiply what a small file expands to.
    room -= kZipLocalHeaderBytes + members.back().packedSize;
    if (room < 0) throw cursor.damaged(tr("its zip members overlap"));
  }
  return members;
}

std::vector<ZipMember> salvageZipMembers(const FilePtr& file, const ZipSizeHint& sizeOf) {
  std::vector<ZipMember> members;
  for (int64_t offset = 0;;) {
    const std::string header = peek(*file, offset, kZipLocalHeaderBytes);
    if (!header.starts_with(kZipLocalHeader) || std::ssize(header) < kZipLocalHeaderBytes) return members;
    const int64_t start = offset + kZipLocalHeaderBytes + fieldAt<uint16_t>(header, 26) + fieldAt<uint16_t>(header, 28);
    if (start > file->size()) return members;
    Cursor cursor(file, inQuotes(file->path().string()), offset + kZipLocalHeaderBytes);
    checkTensorCount(std::ssize(members), cursor.subject());
    ZipMember member = takeMember(header.substr(6, 24), 0, cursor);
    member.headerOffset = offset;
    if (fieldAt<uint16_t>(header, 6) & kSizeFollowsFlag) {
      if (member.method != kZipStored || (!sizeOf && !members.empty())) return members;
      std::optional<int64_t> size = sizeOf ? sizeOf(member.name) : std::nullopt;
      if (!size) size = searchStoredSize(*file, start);
      if (!size) return members;
      member.size = member.packedSize = *size;
      const std::string descriptor = peek(*file, start + *size, 20);
      member.isCutOff = !descriptor.starts_with(kZipDescriptor) || descriptor.size() < 8;
      if (!member.isCutOff) member.crc = fieldAt<uint32_t>(descriptor, 4);
      offset = start + *size + (descriptor.ends_with(kZipLocalHeader) ? 16 : 24);
    } else {
      offset = start + member.packedSize;
      member.isCutOff = offset > file->size();
    }
    members.push_back(std::move(member));
    if (members.back().isCutOff) return members;
  }
}

}  // namespace weighbridge
