#pragma once

#include "core/base/scratch.h"
#include "core/io/mapping.h"

namespace weighbridge {

/// Consecutive elements of a tensor that lies in a file as it is: seen in place where that pays, and otherwise read.
class FileRun {
 public:
  /// No read takes more than `mostAtOnce` elements.
  FileRun(const Tensor& tensor, int64_t first, int64_t count, int64_t mostAtOnce);

  /// `first` counts from the start of the run. Valid until the next call.
  const std::byte* read(int64_t first, int64_t count) const;
  /// What was made of the bytes counts only if this returns; see Mapping.
  void confirm() const { mapping_.confirm(); }

 private:
  DType dtype_;
  FileRange range_;
  Mapping mapping_;
  Scratch buffer_;
};

}  // namespace weighbridge
