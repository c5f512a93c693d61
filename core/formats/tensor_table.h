#pragma once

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
  /// NPYTENS only.
  std::string sha256;
  bool hasShape = false;
  bool hasBadNumber = false;
};

/// The header of a safetensors or NPYTENS file: an object of tensors, and `__metadata__`.
struct TensorTable {
  std::vector<TableRow> rows;
  Metadata metadata;
};

TensorTable parseTensorTable(const File& file, int64_t offset, int64_t length);

}  // namespace weighbridge
