#pragma once

#include "core/edit/recipe.h"
#include "core/export/export_plan.h"

namespace weighbridge {

/// The weighbridge-cli command that does the same conversion, quoted for a POSIX shell. It needs no recipe file.
std::string conversionCommand(const Path& source, const Recipe& recipe, const ExportOptions& options);

}  // namespace weighbridge
