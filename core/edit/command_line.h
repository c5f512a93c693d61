#pragma once

#include "core/edit/recipe.h"
#include "core/export/export_plan.h"

namespace weighbridge {

/// The weighbridge-cli command that does the same conversion, quoted for a POSIX shell. It needs no recipe file.
std::string conversionCommand(const Path& source, const Recipe& recipe, const ExportOptions& options, bool verify);

/// "5GB", "300MiB": the shortest text that `parseByteSize` reads as exactly this.
std::string byteSizeText(int64_t bytes);

}  // namespace weighbridge
