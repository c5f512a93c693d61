#include "core/io/system_error.h"

#include <array>

#include "core/base/text.h"

namespace weighbridge {

Error systemError(FileAction action, const std::filesystem::path& path, int code) {
  const std::array failures{tr("Cannot open"),   tr("Cannot list"),  tr("Cannot read"),
                            tr("Cannot create"), tr("Cannot write"), tr("Cannot write in")};
  return Error("{} {}: {}.", failures[static_cast<size_t>(action)], inQuotes(path.string()),
               std::generic_category().message(code));
}

}  // namespace weighbridge
