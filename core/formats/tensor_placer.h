#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/translation.h"
#include "core/formats/tensor_table.h"

namespace weighbridge {

/// Turns a header's claims about where tensors lie into entries, and collects what is wrong with them as findings.
class TensorPlacer {
 public:
  /// Turns a tensor's stored bytes into little-endian ones, or adds their checksum.
  using Decode = std::function<BytesPtr(BytesPtr)>;

  explicit TensorPlacer(FilePtr file) : file_(std::move(file)) {}

  /// The tensor at this offset in the file, or an unreadable stand-in if the file ends before it does.
  TensorPtr place(const std::string& name, DType dtype, Shape shape, int64_t offset, const Decode& decode = {});
  /// The same, after checking the row. A row that makes no sense, or whose dtype is Unknown, gives a stand-in.
  TensorPtr place(TableRow& row, DType dtype, int64_t dataStart, const Decode& decode = {});

  /// The stand-in for a tensor that would end at `end`, past the end of the file.
  TensorPtr cutOff(const std::string& name, DType dtype, Shape shape, int64_t end);
  /// The stand-in for a tensor whose description makes no sense. `problem` completes "cannot be read: …".
  TensorPtr malformed(const std::string& name, std::string_view problem);

  /// Where the last tensor ends.
  int64_t end() const { return end_; }
  /// Reports the truncated and the malformed tensors.
  void addFindings(Findings& findings) const;

 private:
  FilePtr file_;
  std::vector<std::string> truncated_;
  int64_t end_ = 0;
  Findings malformed_;
};

/// For a file that should have `neededSize` bytes, and so lacks the tensors named.
Finding truncatedFinding(const File& file, int64_t neededSize, std::span<const std::string> cutOff);

}  // namespace weighbridge
