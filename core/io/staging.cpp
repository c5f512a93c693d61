#include "core/io/staging.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdlib>

#include "core/io/output_file.h"

namespace weighbridge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStagingPrefix = ".weighbridge-staging-";

int openFolder(const fs::path& path, int extraFlags = 0) {
  return ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | extraFlags);
}

/// A lock dies with its process, so a staging folder that can be locked has no owner.
void removeAbandonedStaging(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (!entry.path().filename().string().starts_with(kStagingPrefix)) continue;
    const Descriptor probe(openFolder(entry.path(), O_NOFOLLOW));
    if (probe && ::flock(probe.number(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace

Staging::Staging(const fs::path& folder) {
  removeAbandonedStaging(folder);
  // Another process may take the new folder for abandoned in the moment before it is locked.
  do {
    std::string pattern = (folder / kStagingPrefix).string() + "XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) throw systemError("write in", folder);
    path_ = pattern;
    lock_.emplace(openFolder(path_));
    ::flock(lock_->number(), LOCK_EX);
  } while (!fs::exists(path_));
}

Staging::~Staging() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path folderOf(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

void moveIntoPlace(const fs::path& staged, const fs::path& target) {
  std::error_code error;
  const fs::file_status replaced = fs::symlink_status(target, error);
  if (fs::is_regular_file(replaced)) fs::permissions(staged, replaced.permissions(), error);
  fs::rename(staged, target, error);
  if (error) throw systemError("write", target, error.value());
}

void flushFolder(const fs::path& folder) {
  // Some file systems cannot flush a folder, and by now the switch has happened either way.
  if (const Descriptor descriptor(openFolder(folder)); descriptor) ::fsync(descriptor.number());
}

void saveSmallFile(const fs::path& path, std::string_view contents) {
  const Staging staging(folderOf(path));
  OutputFile file(staging.path() / "file", path);
  file.write(0, contents);
  file.finish();
  moveIntoPlace(staging.path() / "file", path);
  flushFolder(folderOf(path));
}

}  // namespace weighbridge
