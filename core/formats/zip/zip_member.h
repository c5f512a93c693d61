#pragma once

#include <span>

#include "core/formats/zip/zip_records.h"
#include "core/io/file.h"
#include "core/tensor/finding.h"

namespace weighbridge {

/// The name of the archive's first member, from the first bytes of the file. Empty if it is no zip archive.
std::string_view firstZipMemberName(std::string_view head);

/// The member's contents, read in place if they are stored. `verify` checks the CRC-32, unless none was recorded.
BytesPtr openZipMember(const FilePtr& file, const ZipMember& member);

/// For an archive without a directory. `cutOff` names the tensors known to be lost.
Finding truncatedZipFinding(const File& file, std::span<const std::string> cutOff);

}  // namespace weighbridge
