#pragma once

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "core/base/error.h"
#include "core/base/text.h"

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

 private:
  int number_;
};

/// "Cannot `action` 'path': the system's reason."
inline Error systemError(std::string_view action, const std::filesystem::path& path, int code = errno) {
  return Error("Cannot {} {}: {}.", action, inQuotes(path.string()), std::generic_category().message(code));
}

}  // namespace weighbridge
