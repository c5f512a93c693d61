#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <mutex>
#include <string_view>

#include "core/io/bytes.h"
#include "core/io/descriptor.h"
#include "core/tensor/tensor.h"

namespace weighbridge {

/// A new file that any thread can write and read back at any offset. It starts flushing to disk while it is being
/// written, and keeps only its newest part in the system's cache.
class OutputFile : public Bytes {
 public:
  /// `shownAs` is what messages call the file, since `path` is usually a staging place.
  OutputFile(const std::filesystem::path& path, std::filesystem::path shownAs);
  /// A file without a name, for what is too large for memory. It is never flushed, and goes away with this object.
  static std::unique_ptr<OutputFile> temporary();

  int64_t size() const override;
  void read(int64_t offset, int64_t count, std::byte* out) const override;

  /// Sets the final size, and finds a full disk before the work rather than after.
  void reserve(int64_t size);
  void write(int64_t offset, const std::byte* data, int64_t count);
  void write(int64_t offset, std::string_view text);
  /// Whether a thread is inside a write at this moment.
  bool isBusy() const { return writers_ > 0; }
  /// Writes the tensor's bytes row-major, on all cores.
  void write(int64_t offset, const TensorPtr& tensor, Progress& progress);
  void copy(int64_t offset, FileRange from, int64_t count, Progress& progress);
  /// For a range that is complete. Writing tensors and copying do it themselves.
  void startFlush(int64_t offset, int64_t count);
  /// Returns once everything is on disk.
  void finish();

 private:
  struct Range {
    int64_t offset;
    int64_t count;
  };

  /// So that an export reuses the same memory, and does not push its source and all else out of the system's cache.
  void releaseOlderThan(Range flushed);
  explicit OutputFile(const std::filesystem::path& folder);
  void copyPiece(int64_t offset, FileRange from, int64_t count);

  std::filesystem::path shownAs_;
  Descriptor descriptor_;
  bool isTemporary_ = false;
  std::atomic<int> writers_ = 0;
  std::mutex flushedMutex_;
  std::deque<Range> flushed_;
  int64_t flushedBytes_ = 0;
};

}  // namespace weighbridge
