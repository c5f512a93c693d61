#pragma once

#include "core/formats/format.h"
#include "core/formats/numpy/numpy_array.h"

namespace weighbridge {

const Format& npyFormat();

/// One .npy array, on its own or as a member of an .npz.
struct NpyContents {
  NumpyArray array;
  /// Where the elements start.
  int64_t start = 0;
};

/// Throws an Error that completes "cannot be read: …".
NpyContents readNpyHeader(const Bytes& bytes);
std::string npyHeader(std::string_view descr, const Shape& shape);

/// Adds the array as a tensor, or as metadata if it is text. Throws if `bytes` ends before the array does.
void addNpyArray(const std::string& name, const NpyContents& contents, BytesPtr bytes, Draft& draft);

}  // namespace weighbridge
