#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/formats/zip/zip_records.h"
#include "core/io/file.h"

namespace weighbridge {

/// The members that the central directory lists, or nothing if the file does not end in one.
std::optional<std::vector<ZipMember>> readZipDirectory(const FilePtr& file);

/// The size of the member with this name, if it is known by other means.
using ZipSizeHint = std::function<std::optional<int64_t>(const std::string&)>;

/// The members of a truncated archive, as far as their own headers lead. PyTorch puts a member's size behind its
/// data, so without `sizeOf` only the first of those is found.
std::vector<ZipMember> salvageZipMembers(const FilePtr& file, const ZipSizeHint& sizeOf = {});

}  // namespace weighbridge
