#pragma once

#include <csignal>
#include <cstddef>
#include <cstdint>

#include "core/tensor/tensor.h"

namespace weighbridge {

/// A range of a file seen in place, which spares the copy out of the system's cache.
///
/// If the file shrinks or the disk fails, the system raises SIGBUS at the next access. A handler then swaps the range
/// for zeros, and `confirm` throws. So the bytes may change at any moment, and nothing worked out from them counts
/// before `confirm` has returned. Mappings nest, and only the thread that made one may read it.
class Mapping {
 public:
  Mapping(FileRange range, int64_t count);
  ~Mapping();
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  /// Null where reading is the better way: for a short range, one that is not cached, or a file that cannot be mapped.
  const std::byte* data() const { return data_; }
  /// Throws unless all that was seen is the file as it was opened.
  void confirm() const;

 private:
  static void catchBusErrors();
  static void onBusError(int number, siginfo_t* details, void* context);

  const File& file_;
  Mapping* outer_;
  std::byte* pages_ = nullptr;
  size_t length_ = 0;
  const std::byte* data_ = nullptr;
  volatile std::sig_atomic_t hasFailed_ = 0;
};

}  // namespace weighbridge
