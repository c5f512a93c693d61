#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/io/file.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// One tensor as a JSON header describes it, not yet checked.
struct TableRow {
  std::string name;
  std::string dtype;
  Shape shape;
  /// Begin and end, from the start of the data.
  Shape offsets;
  bool hasShape = false;
  bool hasBadNumber = false;
};

/// The header of a safetensors file: an object of tensors, and `__metadata__`.
struct TensorTable {
  std::vector<TableRow> rows;
  Metadata metadata;
};

TensorTable parseTensorTable(const File& file, int64_t offset, int64_t length);

/// Turns a header's claims about where tensors lie into entries, and collects what is wrong with them as findings.
class TensorPlacer {
 public:
  explicit TensorPlacer(FilePtr file) : file_(std::move(file)) {}

  /// The tensor at this offset in the file, or an unreadable stand-in if the file ends before it does.
  TensorPtr place(const std::string& name, DType dtype, Shape shape, int64_t offset);
  /// The same, after checking the row. A row that makes no sense gives an unreadable tensor.
  TensorPtr place(TableRow& row, std::optional<DType> dtype, int64_t dataStart);
  /// Reports the truncated and the malformed tensors.
  void addFindings(Findings& findings) const;

 private:
  FilePtr file_;
  std::vector<std::string> truncated_;
  int64_t neededSize_ = 0;
  Findings malformed_;
};

}  // namespace weighbridge
