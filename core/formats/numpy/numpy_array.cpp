#include "core/formats/numpy/numpy_array.h"

#include <array>
#include <charconv>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/base/unicode.h"
#include "core/formats/limits.h"
#include "core/io/byte_views.h"
#include "core/io/stored_tensor.h"
#include "core/kernels/bits.h"

namespace weighbridge {
namespace {

struct NumpyRow {
  DType dtype;
  std::string_view code;
  std::string_view name;
};

constexpr auto kNumpyTypes = std::to_array<NumpyRow>({
    {DType::Bool, "b1", "bool"},
    {DType::U8, "u1", "uint8"},
    {DType::I8, "i1", "int8"},
    {DType::U16, "u2", "uint16"},
    {DType::I16, "i2", "int16"},
    {DType::U32, "u4", "uint32"},
    {DType::I32, "i4", "int32"},
    {DType::U64, "u8", "uint64"},
    {DType::I64, "i8", "int64"},
    {DType::F16, "f2", "float16"},
    {DType::F32, "f4", "float32"},
    {DType::F64, "f8", "float64"},
    {DType::C64, "c8", "complex64"},
    {DType::C128, "c16", "complex128"},
});

/// What MLX and ml_dtypes write for types that NumPy lacks. They are read but never written.
constexpr auto kBorrowedTypes = std::to_array<NumpyRow>({
    {DType::BF16, "V2", "bfloat16"},
    {DType::F8_E5M2, "f1", "float8_e5m2"},
    {DType::F8_E4M3, "float8_e4m3fn", "float8_e4m3fn"},
});

const NumpyRow* findNumpyRow(DType dtype) {
  const auto* row = std::ranges::find(kNumpyTypes, dtype, &NumpyRow::dtype);
  return row == kNumpyTypes.end() ? nullptr : row;
}

std::string whyNotNumbers(std::string_view code) {
  if (code.starts_with('O')) return tr("it is an array of Python objects, which are never unpickled");
  if (code.starts_with('[')) return tr("it is a structured array, with named fields in place of numbers");
  if (code == "V1") return tr("it holds one-byte values whose type NumPy did not record, probably a kind of float8");
  return tr("its NumPy type {} is not one that weights are kept in", inQuotes(code));
}

std::string decodeText(std::string_view item, const NumpyType& type) {
  std::string text(type.characterBytes == 1 ? item : "");
  for (size_t at = 0; type.characterBytes == 4 && at < item.size(); at += 4) {
    const auto code = loadAs<uint32_t>(reinterpret_cast<const std::byte*>(item.data() + at));
    appendUtf8(text, type.isBigEndian ? __builtin_bswap32(code) : code);
  }
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

}  // namespace

NumpyType parseNumpyType(std::string_view spelling) {
  NumpyType type{.isBigEndian = spelling.starts_with('>')};
  const std::string_view code = spelling.substr(spelling.find_first_of("<>|=") == 0 ? 1 : 0);
  for (const auto rows : {std::span<const NumpyRow>(kNumpyTypes), std::span<const NumpyRow>(kBorrowedTypes)}) {
    for (const NumpyRow& row : rows) {
      if (code != row.code && code != row.name) continue;
      type.dtype = row.dtype;
      type.itemBytes = info(row.dtype).blockBytes;
      return type;
    }
  }
  uint32_t length = 0;
  if (code.find_first_of("US") == 0 && std::from_chars(code.begin() + 1, code.end(), length).ec == std::errc()) {
    type.characterBytes = code.front() == 'U' ? 4 : 1;
    type.itemBytes = int64_t{length} * type.characterBytes;
  } else {
    type.problem = whyNotNumbers(code);
  }
  return type;
}

bool isNumpyDType(DType dtype) {
  return findNumpyRow(dtype) != nullptr;
}

std::string numpyDescrOf(DType dtype) {
  return (info(dtype).blockBytes == 1 ? "|" : "<") + std::string(findNumpyRow(dtype)->code);
}

std::string_view numpyNameOf(DType dtype) {
  return findNumpyRow(dtype)->name;
}

int64_t NumpyArray::bytes() const {
  const int64_t count = checkedElementCount(shape);
  if (count > 0 && type.itemBytes > kMaxFileOffset / count) throw Error("it is larger than any file");
  return count * type.itemBytes;
}

int64_t NumpyArray::bytesAsTexts() const {
  constexpr int64_t kBytesPerText = 80;
  return 2 * bytes() + kBytesPerText * elementCount(shape);
}

TensorPtr tensorOfArray(const NumpyArray& array, BytesPtr data) {
  const DType dtype = array.type.dtype;
  if (dtype == DType::Unknown) return unreadableTensor(dtype, {0}, array.type.problem);
  if (array.type.isBigEndian) data = byteSwapped(std::move(data), dtype);
  if (!array.isFortran) return storedTensor(dtype, array.shape, std::move(data), 0);
  Shape strides = rowMajorStrides(Shape(array.shape.rbegin(), array.shape.rend()));
  std::ranges::reverse(strides);
  return stridedTensor(dtype, array.shape, strides, std::move(data), 0);
}

Json textOfArray(const NumpyArray& array, const Bytes& data) {
  const int64_t count = checkedElementCount(array.shape);
  if (array.bytesAsTexts() > kMaxArrayTextBytes) {
    throw Error("it is text, and past the limit of {}", formatBytes(kMaxArrayTextBytes));
  }
  const std::string stored = data.readString(0, array.bytes());
  Json::array_t texts;
  texts.reserve(count);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t size = array.type.itemBytes;
    texts.emplace_back(decodeText(std::string_view(stored).substr(i * size, size), array.type));
  }
  return count == 1 ? std::move(texts.front()) : Json(std::move(texts));
}

}  // namespace weighbridge
