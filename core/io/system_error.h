#pragma once

#include <cerrno>
#include <filesystem>

#include "core/base/error.h"

namespace weighbridge {

enum class FileAction { Open, List, Read, Create, Write, WriteIn };

/// "Cannot read 'path': the system's reason."
Error systemError(FileAction action, const std::filesystem::path& path, int code = errno);

}  // namespace weighbridge
