#include "core/io/staging.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cstdlib>

#include "core/io/file_switch.h"
#include "core/io/output_file.h"
#include "core/io/system_error.h"

namespace weighbridge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStagingPrefix = ".weighbridge-staging-";

int openFolder(const fs::path& path, int extraFlags = 0) {
  return ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | extraFlags);
}

void clearStaging(const fs::path& staging) {
  std::error_code ignored;
  if (FileSwitch::settle(staging)) fs::remove_all(staging, ignored);
}

/// A lock dies with its process, so a staging folder that can be locked has no owner.
void removeAbandonedStaging(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (!entry.path().filename().string().starts_with(kStagingPrefix)) continue;
    const Descriptor probe(openFolder(entry.path(), O_NOFOLLOW));
    if (probe && ::flock(probe.number(), LOCK_EX | LOCK_NB) == 0) clearStaging(entry.path());
  }
}

}  // namespace

Staging::Staging(const fs::path& folder) {
  removeAbandonedStaging(folder);
  // Another process may take the new folder for abandoned in the moment before it is locked.
  do {
    std::string pattern = (folder / kStagingPrefix).string() + "XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) throw systemError(FileAction::WriteIn, folder);
    path_ = pattern;
    lock_.emplace(openFolder(path_));
    ::flock(lock_->number(), LOCK_EX);
  } while (!fs::exists(path_));
}

Staging::~Staging() {
  clearStaging(path_);
}

bool isStagingPath(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& part) { return part.native().starts_with(kStagingPrefix); });
}

bool isStagingLeftover(const fs::directory_entry& entry) {
  std::error_code ignored;
  if (!entry.is_symlink(ignored)) return isStagingPath(entry.path().filename());
  return isStagingPath(fs::read_symlink(entry, ignored)) && !fs::exists(entry, ignored);
}

fs::path folderOf(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

void inheritPermissions(const fs::path& staged, const fs::path& target) {
  std::error_code ignored;
  const fs::file_status replaced = fs::symlink_status(target, ignored);
  if (fs::is_regular_file(replaced)) fs::permissions(staged, replaced.permissions(), ignored);
}

void moveIntoPlace(const fs::path& staged, const fs::path& target) {
  inheritPermissions(staged, target);
  std::error_code error;
  fs::rename(staged, target, error);
  if (error) throw systemError(FileAction::Write, target, error.value());
}

void flushToDisk(const fs::path& path) {
  // Some file systems cannot flush a folder, and by now the switch has happened either way.
  if (const Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)); descriptor) ::fsync(descriptor.number());
}

void saveSmallFile(const fs::path& path, std::string_view contents) {
  const Staging staging(folderOf(path));
  OutputFile file(staging.path() / "file", path);
  file.write(0, contents);
  file.finish();
  moveIntoPlace(staging.path() / "file", path);
  flushToDisk(folderOf(path));
}

}  // namespace weighbridge
