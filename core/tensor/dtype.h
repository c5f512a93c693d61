#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace weighbridge {

/// Bool to U64 are the safetensors types, in that format's sort order. From Q4_0 on they are GGUF's blocks.
// clang-format off
enum class DType : uint8_t {
  Bool, F4, F6_E2M3, F6_E3M2, U8, I8, F8_E5M2, F8_E4M3, F8_E8M0, F8_E4M3FNUZ, F8_E5M2FNUZ,
  I16, U16, F16, BF16, I32, U32, F32, C64, F64, I64, U64,
  C128,
  Q4_0, Q4_1, Q5_0, Q5_1, Q8_0, Q8_1, Q2_K, Q3_K, Q4_K, Q5_K, Q6_K, Q8_K,
  IQ1_S, IQ1_M, IQ2_XXS, IQ2_XS, IQ2_S, IQ3_XXS, IQ3_S, IQ4_NL, IQ4_XS,
  TQ1_0, TQ2_0, MXFP4, NVFP4, Q1_0, Q2_0,
  Unknown,
};
// clang-format on

enum class DTypeKind : uint8_t { Integer, Float, Complex, Block, Unknown };

/// Elements are stored in blocks; for ordinary types a block is one element.
struct DTypeInfo {
  DType dtype;
  std::string_view name;
  DTypeKind kind;
  int blockElements;
  int blockBytes;
  /// Whether elements can be decoded to numbers. The other types are listed and copied.
  bool hasValues;
  /// Other accepted spellings, in lower case and separated by spaces.
  std::string_view spellings;
};

std::span<const DTypeInfo> allDTypes();
const DTypeInfo& info(DType dtype);
std::string_view nameOf(DType dtype);

/// By the exact name that `nameOf` gives.
std::optional<DType> dtypeNamed(std::string_view name);
/// By any spelling, in any case, as a user would type it.
std::optional<DType> parseDType(std::string_view spelling);

/// `elements` is a whole number of blocks.
int64_t bytesOf(DType dtype, int64_t elements);
/// Whether every value of the type is exactly a float32.
bool fitsFloat32(DType dtype);

}  // namespace weighbridge
