#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/io/descriptor.h"

namespace weighbridge {

/// A hidden folder in which output is built before it is moved into place. It goes away with this object;
/// one that a killed process left behind is cleared by the next Staging in the same folder.
class Staging {
 public:
  static constexpr const char* kOutputName = "new";

  explicit Staging(const std::filesystem::path& folder);
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// The folder inside it for the new files.
  std::filesystem::path output() const { return path_ / kOutputName; }

 private:
  std::filesystem::path path_;
  std::optional<Descriptor> lock_;
};

/// Whether the path is a staging folder or leads through one.
bool isStagingPath(const std::filesystem::path& path);

/// A staging folder, or a link into one that stands for a file which is not there.
bool isStagingLeftover(const std::filesystem::directory_entry& entry);

/// The folder that holds `path`, which may be "." but is never empty.
std::filesystem::path folderOf(const std::filesystem::path& path);

/// Gives the staged file the permissions of the file that it will replace, if there is one.
void inheritPermissions(const std::filesystem::path& staged, const std::filesystem::path& target);

/// Renames atomically. A link at `target` is replaced, not followed; a replaced file hands on its permissions.
void moveIntoPlace(const std::filesystem::path& staged, const std::filesystem::path& target);

/// Makes a file's contents, or a folder's renames and removals so far, survive a power cut.
void flushToDisk(const std::filesystem::path& path);

/// Replaces or creates a small file, all or nothing.
void saveSmallFile(const std::filesystem::path& path, std::string_view contents);

}  // namespace weighbridge
