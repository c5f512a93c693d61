#include "core/formats/zip/zip_writer.h"

#include <vector>

#include "core/io/cursor.h"

namespace weighbridge {
namespace {

constexpr uint16_t kPlainVersion = 20;
constexpr uint16_t kZip64Version = 45;

/// Decided by the unpacked size alone, with room for data that deflate makes larger.
bool hasZip64Sizes(const ZipMember& member) {
  return member.size >= 0xF0000000;
}

std::string zip64Extra(const ZipMember& member, bool withOffset) {
  std::vector<int64_t> values;
  if (hasZip64Sizes(member)) values = {member.size, member.packedSize};
  if (withOffset) values.push_back(member.headerOffset);
  std::string extra;
  if (values.empty()) return extra;
  appendNumber<uint16_t>(extra, kZip64ExtraId);
  appendNumber<uint16_t>(extra, 8 * values.size());
  for (const int64_t value : values) appendNumber<int64_t>(extra, value);
  return extra;
}

/// From the version needed to the extra field's length.
void appendSharedFields(std::string& out, const ZipMember& member, size_t extraBytes) {
  constexpr uint16_t kUtf8NameFlag = 0x800;
  // 1 January 1980, so that the same weights give the same file.
  constexpr uint32_t kEarliestTime = 0x21 << 16;
  const bool wide = hasZip64Sizes(member);
  appendNumber<uint16_t>(out, wide || member.headerOffset >= kSeeZip64 ? kZip64Version : kPlainVersion);
  appendNumber<uint16_t>(out, kUtf8NameFlag);
  appendNumber<uint16_t>(out, member.method);
  appendNumber<uint32_t>(out, kEarliestTime);
  appendNumber<uint32_t>(out, member.crc);
  appendNumber<uint32_t>(out, wide ? kSeeZip64 : member.packedSize);
  appendNumber<uint32_t>(out, wide ? kSeeZip64 : member.size);
  appendNumber<uint16_t>(out, member.name.size());
  appendNumber<uint16_t>(out, extraBytes);
}

void appendZip64End(std::string& out, int64_t count, int64_t offset) {
  const int64_t size = std::ssize(out);
  out += kZip64End;
  appendNumber<int64_t>(out, 44);
  appendNumber<uint16_t>(out, kZip64Version);
  appendNumber<uint16_t>(out, kZip64Version);
  for (const int64_t value : {int64_t{0}, count, count, size, offset}) appendNumber<int64_t>(out, value);
  out += kZip64Locator;
  appendNumber<uint32_t>(out, 0);
  appendNumber<int64_t>(out, offset + size);
  appendNumber<uint32_t>(out, 1);
}

}  // namespace

std::string zipLocalHeader(const ZipMember& member, int64_t alignment) {
  std::string extra = zip64Extra(member, false);
  if (alignment > 1) {
    // PyTorch's own tag for padding.
    extra += "FB";
    const int64_t start = member.headerOffset + kZipLocalHeaderBytes + std::ssize(member.name) + std::ssize(extra) + 2;
    const int64_t padding = (alignment - start % alignment) % alignment;
    appendNumber<uint16_t>(extra, padding);
    extra.append(padding, '\0');
  }
  std::string header(kZipLocalHeader);
  appendSharedFields(header, member, extra.size());
  return header + member.name + extra;
}

std::string zipDirectory(std::span<const ZipMember> members, int64_t offset) {
  const auto narrow = [](int64_t value) { return std::min<int64_t>(value, kSeeZip64); };
  std::string out;
  for (const ZipMember& member : members) {
    const std::string extra = zip64Extra(member, member.headerOffset >= kSeeZip64);
    out += kZipDirectoryEntry;
    appendNumber<uint16_t>(out, kZip64Version);
    appendSharedFields(out, member, extra.size());
    // No comment, the first disk, and no attributes.
    out.append(10, '\0');
    appendNumber<uint32_t>(out, narrow(member.headerOffset));
    out.append(member.name).append(extra);
  }
  const int64_t size = std::ssize(out);
  if (members.size() >= 0xFFFF || offset + size >= kSeeZip64) appendZip64End(out, std::ssize(members), offset);
  out += kZipEnd;
  appendNumber<uint32_t>(out, 0);
  for (int twice = 0; twice < 2; ++twice) appendNumber<uint16_t>(out, std::min<size_t>(members.size(), 0xFFFF));
  appendNumber<uint32_t>(out, narrow(size));
  appendNumber<uint32_t>(out, narrow(offset));
  appendNumber<uint16_t>(out, 0);
  return out;
}

}  // namespace weighbridge
