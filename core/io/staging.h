#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/io/descriptor.h"

namespace weighbridge {

/// A hidden folder in which output is built before it is moved into place. It goes away with this object;
/// one that a killed process left behind is removed by the next Staging in the same folder.
class Staging {
 public:
  explicit Staging(const std::filesystem::path& folder);
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::optional<Descriptor> lock_;
};

/// The folder that holds `path`, which may be "." but is never empty.
std::filesystem::path folderOf(const std::filesystem::path& path);

/// Renames atomically. A link at `target` is replaced, not followed; a replaced file hands on its permissions.
void moveIntoPlace(const std::filesystem::path& staged, const std::filesystem::path& target);

/// Makes the folder's renames and removals so far survive a power cut.
void flushFolder(const std::filesystem::path& folder);

/// Replaces or creates a small file, all or nothing.
void saveSmallFile(const std::filesystem::path& path, std::string_view contents);

}  // namespace weighbridge
