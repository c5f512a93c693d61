#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/io/bytes.h"

namespace weighbridge {

class Descriptor;

/// A file as it was when it was opened. Reading it after it has changed is an error, never a mix of old and new.
/// Descriptors come from one bounded pool, so any number of Files can exist.
class File : public Bytes {
 public:
  explicit File(std::filesystem::path path);
  ~File() override;
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  /// As the user gave it; links are not resolved.
  const std::filesystem::path& path() const { return path_; }
  int64_t size() const override { return version_.size; }
  void read(int64_t offset, int64_t count, std::byte* out) const override;
  void confirmUnchanged() const override;
  std::optional<FileRange> fileRange() const override { return FileRange{this, 0}; }

  /// Stays open for as long as it is held.
  std::shared_ptr<const Descriptor> descriptor() const;

 private:
  struct Version {
    uint64_t device = 0;
    uint64_t inode = 0;
    int64_t size = 0;
    int64_t modifiedSeconds = 0;
    int64_t modifiedNanoseconds = 0;

    bool operator==(const Version&) const = default;
  };

  Version versionOf(const Descriptor& descriptor) const;
  std::shared_ptr<const Descriptor> open() const;
  Error changed() const;

  std::filesystem::path path_;
  Version version_;
  /// Guarded by the pool's lock.
  mutable std::shared_ptr<const Descriptor> pooled_;
};

using FilePtr = std::shared_ptr<const File>;

/// The whole of a small file, such as a config or a recipe. Throws past `limit` bytes.
std::string readSmallFile(const std::filesystem::path& path, int64_t limit = 256 << 20);

}  // namespace weighbridge
