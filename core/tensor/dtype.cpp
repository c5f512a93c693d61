#include "core/tensor/dtype.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/text.h"

namespace weighbridge {
namespace {

constexpr auto kDTypes = std::to_array<DTypeInfo>({
    {DType::Bool, "BOOL", DTypeKind::Integer, 1, 1, true, ""},
    {DType::F4, "F4", DTypeKind::Float, 2, 1, false, "fp4 float4_e2m1fn_x2"},
    {DType::F6_E2M3, "F6_E2M3", DTypeKind::Float, 4, 3, false, ""},
    {DType::F6_E3M2, "F6_E3M2", DTypeKind::Float, 4, 3, false, ""},
    {DType::U8, "U8", DTypeKind::Integer, 1, 1, true, "uint8"},
    {DType::I8, "I8", DTypeKind::Integer, 1, 1, true, "int8"},
    {DType::F8_E5M2, "F8_E5M2", DTypeKind::Float, 1, 1, true, "float8_e5m2 fp8_e5m2 e5m2"},
    {DType::F8_E4M3, "F8_E4M3", DTypeKind::Float, 1, 1, true, "float8_e4m3fn float8_e4m3 fp8_e4m3 e4m3"},
    {DType::F8_E8M0, "F8_E8M0", DTypeKind::Float, 1, 1, true, "float8_e8m0fnu e8m0"},
    {DType::F8_E4M3FNUZ, "F8_E4M3FNUZ", DTypeKind::Float, 1, 1, true, "float8_e4m3fnuz"},
    {DType::F8_E5M2FNUZ, "F8_E5M2FNUZ", DTypeKind::Float, 1, 1, true, "float8_e5m2fnuz"},
    {DType::I16, "I16", DTypeKind::Integer, 1, 2, true, "int16 short"},
    {DType::U16, "U16", DTypeKind::Integer, 1, 2, true, "uint16"},
    {DType::F16, "F16", DTypeKind::Float, 1, 2, true, "float16 fp16 half"},
    {DType::BF16, "BF16", DTypeKind::Float, 1, 2, true, "bfloat16"},
    {DType::I32, "I32", DTypeKind::Integer, 1, 4, true, "int32 int"},
    {DType::U32, "U32", DTypeKind::Integer, 1, 4, true, "uint32"},
    {DType::F32, "F32", DTypeKind::Float, 1, 4, true, "float32 fp32 float single"},
    {DType::C64, "C64", DTypeKind::Complex, 1, 8, true, "complex64 cfloat"},
    {DType::F64, "F64", DTypeKind::Float, 1, 8, true, "float64 fp64 double"},
    {DType::I64, "I64", DTypeKind::Integer, 1, 8, true, "int64 long"},
    {DType::U64, "U64", DTypeKind::Integer, 1, 8, true, "uint64"},
    {DType::C128, "C128", DTypeKind::Complex, 1, 16, true, "complex128 cdouble"},
    {DType::Q4_0, "Q4_0", DTypeKind::Block, 32, 18, true, ""},
    {DType::Q4_1, "Q4_1", DTypeKind::Block, 32, 20, true, ""},
    {DType::Q5_0, "Q5_0", DTypeKind::Block, 32, 22, true, ""},
    {DType::Q5_1, "Q5_1", DTypeKind::Block, 32, 24, true, ""},
    {DType::Q8_0, "Q8_0", DTypeKind::Block, 32, 34, true, ""},
    {DType::Q8_1, "Q8_1", DTypeKind::Block, 32, 36, false, ""},
    {DType::Q2_K, "Q2_K", DTypeKind::Block, 256, 84, true, ""},
    {DType::Q3_K, "Q3_K", DTypeKind::Block, 256, 110, true, ""},
    {DType::Q4_K, "Q4_K", DTypeKind::Block, 256, 144, true, ""},
    {DType::Q5_K, "Q5_K", DTypeKind::Block, 256, 176, true, ""},
    {DType::Q6_K, "Q6_K", DTypeKind::Block, 256, 210, true, ""},
    {DType::Q8_K, "Q8_K", DTypeKind::Block, 256, 292, false, ""},
    {DType::IQ1_S, "IQ1_S", DTypeKind::Block, 256, 50, false, ""},
    {DType::IQ1_M, "IQ1_M", DTypeKind::Block, 256, 56, false, ""},
    {DType::IQ2_XXS, "IQ2_XXS", DTypeKind::Block, 256, 66, false, ""},
    {DType::IQ2_XS, "IQ2_XS", DTypeKind::Block, 256, 74, false, ""},
    {DType::IQ2_S, "IQ2_S", DTypeKind::Block, 256, 82, false, ""},
    {DType::IQ3_XXS, "IQ3_XXS", DTypeKind::Block, 256, 98, false, ""},
    {DType::IQ3_S, "IQ3_S", DTypeKind::Block, 256, 110, false, ""},
    {DType::IQ4_NL, "IQ4_NL", DTypeKind::Block, 32, 18, true, ""},
    {DType::IQ4_XS, "IQ4_XS", DTypeKind::Block, 256, 136, true, ""},
    {DType::TQ1_0, "TQ1_0", DTypeKind::Block, 256, 54, true, ""},
    {DType::TQ2_0, "TQ2_0", DTypeKind::Block, 256, 66, true, ""},
    {DType::MXFP4, "MXFP4", DTypeKind::Block, 32, 17, true, ""},
    {DType::NVFP4, "NVFP4", DTypeKind::Block, 64, 36, false, ""},
    {DType::Q1_0, "Q1_0", DTypeKind::Block, 128, 18, false, ""},
    {DType::Q2_0, "Q2_0", DTypeKind::Block, 64, 18, false, ""},
    {DType::Unknown, "?", DTypeKind::Unknown, 1, 0, false, ""},
});

static_assert(std::ranges::all_of(kDTypes, [](const DTypeInfo& row) {
  return &row == &kDTypes[static_cast<size_t>(row.dtype)];
}));

}  // namespace

std::span<const DTypeInfo> allDTypes() {
  return kDTypes;
}

const DTypeInfo& info(DType dtype) {
  return kDTypes[static_cast<size_t>(dtype)];
}

std::string_view nameOf(DType dtype) {
  return info(dtype).name;
}

std::optional<DType> dtypeNamed(std::string_view name) {
  const auto* row = std::ranges::find(kDTypes, name, &DTypeInfo::name);
  return row == kDTypes.end() || row->dtype == DType::Unknown ? std::nullopt : std::optional(row->dtype);
}

std::optional<DType> parseDType(std::string_view spelling) {
  std::string word = lowercase(spelling);
  if (word.starts_with("torch.")) word.erase(0, 6);
  if (word.empty() || word.find(' ') != std::string::npos) return std::nullopt;
  for (const DTypeInfo& row : kDTypes) {
    const std::string words = fmt::format(" {} {} ", lowercase(row.name), row.spellings);
    if (row.dtype != DType::Unknown && words.find(" " + word + " ") != std::string::npos) return row.dtype;
  }
  return std::nullopt;
}

int64_t bytesOf(DType dtype, int64_t elements) {
  const DTypeInfo& row = info(dtype);
  return (row.blockElements == 1 ? elements : elements / row.blockElements) * row.blockBytes;
}

bool fitsFloat32(DType dtype) {
  const DTypeInfo& row = info(dtype);
  return row.hasValues && (row.kind == DTypeKind::Block || row.blockBytes <= 2 || dtype == DType::F32);
}

}  // namespace weighbridge
