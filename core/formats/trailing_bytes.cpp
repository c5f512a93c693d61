#include "core/formats/trailing_bytes.h"

#include "core/base/text.h"

namespace weighbridge {
namespace {

/// Where, from `first` to `last`, the file repeats its first `length` bytes.
std::optional<int64_t> findHead(const File& file, int64_t length, int64_t first, int64_t last) {
  const std::string stretch = file.readString(first, std::min(last + length, file.size()) - first);
  const size_t found = stretch.find(file.readString(0, length));
  return found == std::string::npos ? std::nullopt : std::optional(first + static_cast<int64_t>(found));
}

}  // namespace

Finding trailingBytesFinding(const File& file, int64_t end, std::string_view what) {
  const std::string path = file.path().string();
  return {Severity::Warning, "trailing_bytes",
          tr("{} has {} after {}, which are not read. If it was downloaded, download it again: a download "
             "that resumed at the wrong place has wrong values, and an export would keep them.",
             inQuotes(path), counted(file.size() - end, "byte"), what),
          "", path};
}

void refuseRestartedDownload(const File& file, int64_t end, int64_t padding) {
  constexpr int64_t kMagicBytes = 8;
  constexpr int64_t kTellingBytes = 64;
  constexpr int64_t kMostSearched = 1 << 20;
  // A whole last copy starts as many bytes into the file as there are too many.
  const int64_t extra = file.size() - end;
  if (extra <= 0) return;
  const int64_t slack = std::min(padding, kMostSearched);
  const auto restart = findHead(file, std::min(kTellingBytes, end), std::max<int64_t>(1, extra - slack), extra);
  if (!restart) return;
  const bool firstCopyIsWhole = findHead(file, std::min(kMagicBytes, end), end, end + slack).has_value();
  if (firstCopyIsWhole) return;
  throw Error(
      "{} starts over after {}: a download broke off, and the next try was added to it. Download it again, or keep "
      "only the last try, with tail -c +{}.",
      inQuotes(file.path().string()), counted(*restart, "byte"), *restart + 1);
}

}  // namespace weighbridge
