#pragma once

#include <string>
#include <string_view>

#include "core/base/json.h"
#include "core/io/bytes.h"

// NumPy's types and arrays, as .npy files, NPYTENS headers and pickles describe them.
namespace weighbridge {

struct NumpyType {
  /// Unknown for text, and for what `problem` explains.
  DType dtype = DType::Unknown;
  bool isBigEndian = false;
  /// For text: 4 for Unicode and 1 for bytes. Otherwise 0.
  int characterBytes = 0;
  int64_t itemBytes = 0;
  /// Why the elements are neither numbers nor text.
  std::string problem;
};

/// Takes "<f4" and "float32" alike.
NumpyType parseNumpyType(std::string_view spelling);

bool isNumpyDType(DType dtype);
/// "<f4".
std::string numpyDescrOf(DType dtype);
/// "float32".
std::string_view numpyNameOf(DType dtype);

/// For the text arrays of one file, by `bytesAsTexts`.
inline constexpr int64_t kMaxArrayTextBytes = 128 << 20;

struct NumpyArray {
  NumpyType type;
  Shape shape;
  bool isFortran = false;

  /// Throws if the shape is past the limits.
  int64_t bytes() const;
  /// The memory that `textOfArray` takes.
  int64_t bytesAsTexts() const;
  bool isText() const { return type.characterBytes > 0; }
};

/// `data` starts with the array's elements, and has them all.
TensorPtr tensorOfArray(const NumpyArray& array, BytesPtr data);
/// A string for an array of one text, or else a flat list of them. Throws past the limit above.
Json textOfArray(const NumpyArray& array, const Bytes& data);

}  // namespace weighbridge
