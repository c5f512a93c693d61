#include "core/formats/gguf/gguf.h"

#include <array>
#include <bit>

#include "core/base/translation.h"

namespace weighbridge {
namespace {

using GgmlType = std::pair<uint32_t, DType>;

constexpr auto kGgmlTypes = std::to_array<GgmlType>({
    {0, DType::F32},     {1, DType::F16},      {2, DType::Q4_0},   {3, DType::Q4_1},    {6, DType::Q5_0},
    {7, DType::Q5_1},    {8, DType::Q8_0},     {9, DType::Q8_1},   {10, DType::Q2_K},   {11, DType::Q3_K},
    {12, DType::Q4_K},   {13, DType::Q5_K},    {14, DType::Q6_K},  {15, DType::Q8_K},   {16, DType::IQ2_XXS},
    {17, DType::IQ2_XS}, {18, DType::IQ3_XXS}, {19, DType::IQ1_S}, {20, DType::IQ4_NL}, {21, DType::IQ3_S},
    {22, DType::IQ2_S},  {23, DType::IQ4_XS},  {24, DType::I8},    {25, DType::I16},    {26, DType::I32},
    {27, DType::I64},    {28, DType::F64},     {29, DType::IQ1_M}, {30, DType::BF16},   {34, DType::TQ1_0},
    {35, DType::TQ2_0},  {39, DType::MXFP4},   {40, DType::NVFP4}, {41, DType::Q1_0},   {42, DType::Q2_0},
});

bool recognisesGguf(const File& /*file*/, std::string_view head) {
  return head.starts_with(kGgufMagic);
}

}  // namespace

DType dtypeOfGgmlType(uint32_t id) {
  const auto* row = std::ranges::find(kGgmlTypes, id, &GgmlType::first);
  return row == kGgmlTypes.end() ? DType::Unknown : row->second;
}

std::optional<uint32_t> ggmlTypeOf(DType dtype) {
  const auto* row = std::ranges::find(kGgmlTypes, dtype, &GgmlType::second);
  return row == kGgmlTypes.end() ? std::nullopt : std::optional(row->first);
}

bool fitsGgml(const Entry& entry) {
  return entry.name.size() < 64 && entry.tensor->rank() <= 4;
}

int64_t ggufAlignment(const Metadata& metadata) {
  constexpr int64_t kDefaultAlignment = 32;
  constexpr uint64_t kLargestAlignment = 1 << 30;
  const Json* value = findValue(metadata, "general.alignment");
  if (!value) return kDefaultAlignment;
  const uint64_t alignment = value->is_number_integer() ? value->get<uint64_t>() : 0;
  if (!std::has_single_bit(alignment) || alignment > kLargestAlignment) {
    throw Error("'general.alignment' is {}, which is not a power of two up to 2^30", abbreviate(*value));
  }
  return static_cast<int64_t>(alignment);
}

const Format& ggufFormat() {
  static const Format kFormat{
      "gguf",           "GGUF",         {".gguf"},
      TieSupport::None, recognisesGguf, readGguf,
      prepareGguf,      writeGguf,      tr("Only from a GGUF. Blocks and metadata types stay as they are.")};
  return kFormat;
}

}  // namespace weighbridge
