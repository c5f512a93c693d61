#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

namespace weighbridge {

/// Owns a POSIX file descriptor, which may be -1.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  /// Whether `path` still leads to the file that this was opened on.
  bool isAt(const std::filesystem::path& path) const {
    struct stat held{};
    struct stat named{};
    return ::fstat(number_, &held) == 0 && ::stat(path.c_str(), &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
  }

  /// False if it could not read all `count` bytes, with errno at 0 if the file ended.
  bool readAt(int64_t offset, int64_t count, std::byte* out) const {
    for (int64_t done = 0; done < count;) {
      errno = 0;
      const ssize_t got = ::pread(number_, out + done, count - done, offset + done);
      if (got <= 0 && errno != EINTR) return false;
      if (got > 0) done += got;
    }
    return true;
  }

 private:
  int number_;
};

}  // namespace weighbridge
