#pragma once

#include <vector>

#include "core/io/staging.h"

namespace weighbridge {

/// Replaces, adds and removes several files of a folder in one step, and leaves its other files alone.
///
/// Only one name can be renamed at a time. So each name first becomes a link to STAGING/current/NAME, where `current`
/// leads to the old files, which changes nothing for a reader. One rename then turns `current` to the new files, and
/// settling puts those in place of the links. Whenever that is cut short, the folder reads as all old or all new.
class FileSwitch {
 public:
  /// `staging` lies in the folder, and `names` are relative to both the folder and its output. A name that the output
  /// turns out not to have is removed. Throws at once if the disk cannot do it.
  FileSwitch(const Staging& staging, std::vector<std::filesystem::path> names);

  /// The Staging settles the switch when it goes, which undoes it if this threw.
  void run() const;

  /// Puts real files in place of the links into this staging folder. False if some still depend on it.
  static bool settle(const std::filesystem::path& staging);

 private:
  void keepOld(const std::filesystem::path& name) const;
  void replaceByLink(const std::filesystem::path& path, const std::filesystem::path& target) const;

  const Staging& staging_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> names_;
  bool usesLinks_ = false;
};

}  // namespace weighbridge
