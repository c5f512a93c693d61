#pragma once

#include <filesystem>
#include <string_view>

#include "core/io/descriptor.h"
#include "core/tensor/tensor.h"

namespace weighbridge {

/// A new file that any thread can write at any offset. It starts flushing to disk while it is being written.
class OutputFile {
 public:
  /// `shownAs` is what messages call the file, since `path` is usually a staging place.
  OutputFile(const std::filesystem::path& path, std::filesystem::path shownAs);

  /// Sets the final size, and finds a full disk before the work rather than after.
  void reserve(int64_t size);
  void write(int64_t offset, const std::byte* data, int64_t count);
  void write(int64_t offset, std::string_view text);
  /// Writes the tensor's bytes row-major, on all cores.
  void write(int64_t offset, const TensorPtr& tensor, Progress& progress);
  void copy(int64_t offset, FileRange from, int64_t count, Progress& progress);
  /// Returns once everything is on disk.
  void finish();

 private:
  void copyPiece(int64_t offset, FileRange from, int64_t count);
  void startFlush(int64_t offset, int64_t count);

  std::filesystem::path shownAs_;
  Descriptor descriptor_;
};

}  // namespace weighbridge
