#include "core/io/file_switch.h"

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"

namespace weighbridge {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCurrent = "current";
constexpr const char* kOld = "old";
constexpr const char* kNew = Staging::kOutputName;

/// Relative, so that the folder can be moved or copied.
fs::path linkFor(const fs::path& staging, const fs::path& name) {
  return (staging.filename() / kCurrent / name).lexically_relative(folderOf(name));
}

void flushFoldersOf(const fs::path& root, const std::vector<fs::path>& names) {
  std::set<fs::path> folders{root};
  for (const fs::path& name : names) folders.insert(folderOf(root / name));
  for (const fs::path& folder : folders) flushToDisk(folder);
}

/// The files on one side of the switch whose names in the folder are still links into it. It follows no link, since a
/// stranger's folder can hold something that only looks like a staging folder.
std::vector<fs::path> linkedNames(const fs::path& staging, const fs::path& side) {
  std::vector<fs::path> names;
  if (!fs::is_directory(fs::symlink_status(staging / side))) return names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staging / side)) {
    fs::path name = entry.path().lexically_relative(staging / side);
    const fs::path place = folderOf(staging) / name;
    if (fs::is_symlink(place) && fs::read_symlink(place) == linkFor(staging, name)) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace

FileSwitch::FileSwitch(const Staging& staging, std::vector<fs::path> names)
    : staging_(staging), folder_(folderOf(staging.path())), names_(std::move(names)) {
  if (names_.size() < 2) return;
  std::error_code error;
  fs::create_directory_symlink(kOld, staging.path() / kCurrent, error);
  usesLinks_ = !error;
  // Files that are all new can arrive one by one, and lose nothing.
  if (usesLinks_ || std::ranges::none_of(names_, [&](const fs::path& name) { return fs::exists(folder_ / name); }))
    return;
  throw Error(
      "The files in {} cannot be replaced in one step, since its disk makes no symbolic link ({}). Export to a new "
      "folder.",
      inQuotes(folder_.string()), error.message());
}

void FileSwitch::run() const {
  for (const fs::path& name : names_) {
    fs::create_directories(folderOf(folder_ / name));
    usesLinks_ ? keepOld(name) : moveIntoPlace(staging_.output() / name, folder_ / name);
  }
  if (!usesLinks_) return flushFoldersOf(folder_, names_);
  // Whoever can read the folder must be able to follow the links.
  fs::permissions(staging_.path(), fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
  flushFoldersOf(staging_.path() / kOld, names_);
  flushToDisk(staging_.path());
  flushToDisk(folder_);
  for (const fs::path& name : names_) replaceByLink(folder_ / name, linkFor(staging_.path(), name));
  flushFoldersOf(folder_, names_);
  replaceByLink(staging_.path() / kCurrent, kNew);
  flushToDisk(staging_.path());
}

void FileSwitch::keepOld(const fs::path& name) const {
  const fs::path place = folder_ / name;
  const fs::path kept = staging_.path() / kOld / name;
  fs::create_directories(kept.parent_path());
  inheritPermissions(staging_.output() / name, place);
  if (fs::is_symlink(place)) {
    fs::create_symlink(fs::absolute(place).parent_path() / fs::read_symlink(place), kept);
  } else if (fs::exists(place)) {
    // Linux makes no hard link to a file that its user may not write.
    std::error_code refused;
    fs::create_hard_link(place, kept, refused);
    if (!refused) return;
    fs::copy_file(place, kept);
    flushToDisk(kept);
  }
}

void FileSwitch::replaceByLink(const fs::path& path, const fs::path& target) const {
  fs::create_symlink(target, staging_.path() / "link");
  fs::rename(staging_.path() / "link", path);
}

bool FileSwitch::settle(const fs::path& staging) {
  try {
    if (!fs::is_symlink(staging / kCurrent)) return true;
    const bool isNew = fs::read_symlink(staging / kCurrent) == kNew;
    const fs::path folder = folderOf(staging);
    std::vector<fs::path> names = linkedNames(staging, isNew ? kNew : kOld);
    for (const fs::path& name : names) fs::rename(staging / (isNew ? kNew : kOld) / name, folder / name);
    for (const fs::path& name : linkedNames(staging, isNew ? kOld : kNew))
      fs::remove(folder / names.emplace_back(name));
    flushFoldersOf(folder, names);
    return true;
  } catch (const fs::filesystem_error&) {
    return false;
  }
}

}  // namespace weighbridge
