#include "core/kernels/decode.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/base/error.h"
#include "core/kernels/decode_blocks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/decode.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE {

template <DType Type>
void widenHalves(const std::byte* data, int64_t count, float* out) {
  const int64_t lanes = hn::Lanes(Floats());
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) hn::StoreU(loadFloats<Type>(data, i), Floats(), out + i);
  if (i >= count) return;
  std::array<std::byte, kVectorStep * 2> padded{};
  std::array<float, kVectorStep> widened{};
  std::memcpy(padded.data(), data + 2 * i, 2 * (count - i));
  hn::StoreU(loadFloats<Type>(padded.data(), 0), Floats(), widened.data());
  std::copy_n(widened.data(), count - i, out + i);
}

// The compiler vectorises these plain loops for each instruction set.
template <class Stored, class Number>
void convertPlain(const std::byte* data, int64_t count, Number* HWY_RESTRICT out) {
  for (int64_t i = 0; i < count; ++i) out[i] = static_cast<Number>(loadAs<Stored>(data, i));
}

template <class Number>
bool decodePlain(DType dtype, const std::byte* data, int64_t count, Number* out) {
  switch (dtype) {
      // clang-format off
    case DType::U8: convertPlain<uint8_t>(data, count, out); return true;
    case DType::I8: convertPlain<int8_t>(data, count, out); return true;
    case DType::I16: convertPlain<int16_t>(data, count, out); return true;
    case DType::U16: convertPlain<uint16_t>(data, count, out); return true;
    case DType::I32: convertPlain<int32_t>(data, count, out); return true;
    case DType::U32: convertPlain<uint32_t>(data, count, out); return true;
    case DType::I64: convertPlain<int64_t>(data, count, out); return true;
    case DType::U64: convertPlain<uint64_t>(data, count, out); return true;
    case DType::F32: convertPlain<float>(data, count, out); return true;
    case DType::F64: convertPlain<double>(data, count, out); return true;
    default: return false;
      // clang-format on
  }
}

bool decodePlainToFloats(DType dtype, const std::byte* data, int64_t count, float* out) {
  if (dtype != DType::BF16 && dtype != DType::F16) return decodePlain(dtype, data, count, out);
  dtype == DType::BF16 ? widenHalves<DType::BF16>(data, count, out) : widenHalves<DType::F16>(data, count, out);
  return true;
}

bool decodePlainToDoubles(DType dtype, const std::byte* data, int64_t count, double* out) {
  return decodePlain(dtype, data, count, out);
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weighbridge {
namespace {

HWY_EXPORT(decodePlainToFloats);
HWY_EXPORT(decodePlainToDoubles);

float minifloat(int code, int mantissaBits, int bias) {
  const int exponent = (code & 0x7F) >> mantissaBits;
  const int mantissa = (code & ((1 << mantissaBits) - 1)) | (exponent > 0 ? 1 << mantissaBits : 0);
  const float magnitude = std::ldexp(static_cast<float>(mantissa), std::max(exponent, 1) - bias - mantissaBits);
  return code & 0x80 ? -magnitude : magnitude;
}

float byteValue(DType dtype, int code) {
  constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  switch (dtype) {
    case DType::F8_E4M3:
      return (code & 0x7F) == 0x7F ? kNaN : minifloat(code, 3, 7);
    case DType::F8_E5M2:
      if ((code & 0x7F) == 0x7C) return code & 0x80 ? -kInfinity : kInfinity;
      return (code & 0x7F) > 0x7C ? kNaN : minifloat(code, 2, 15);
    case DType::F8_E4M3FNUZ:
      return code == 0x80 ? kNaN : minifloat(code, 3, 8);
    case DType::F8_E5M2FNUZ:
      return code == 0x80 ? kNaN : minifloat(code, 2, 16);
    case DType::F8_E8M0:
      return code == 0xFF ? kNaN : std::ldexp(1.0F, code - 127);
    default:
      return code == 0 ? 0.0F : 1.0F;
  }
}

const std::array<float, 256>& byteValues(DType dtype) {
  static const auto kTables = [] {
    std::array<std::array<float, 256>, static_cast<size_t>(DType::I16)> tables{};
    for (size_t type = 0; type < tables.size(); ++type) {
      for (int code = 0; code < 256; ++code) tables[type][code] = byteValue(static_cast<DType>(type), code);
    }
    return tables;
  }();
  return kTables[static_cast<size_t>(dtype)];
}

template <class Number>
void decodeMagnitudes(DType dtype, const std::byte* data, int64_t count, Number* out) {
  for (int64_t i = 0; i < count; ++i) {
    const auto value = dtype == DType::C64 ? std::complex<double>(loadAs<std::complex<float>>(data, i))
                                           : loadAs<std::complex<double>>(data, i);
    // std::abs lets an infinite part hide a NaN.
    const bool isNaN = std::isnan(value.real()) || std::isnan(value.imag());
    out[i] = static_cast<Number>(isNaN ? std::numeric_limits<double>::quiet_NaN() : std::abs(value));
  }
}

template <class Narrow, class Wide>
void decodeThrough(DType dtype, const std::byte* data, int64_t count, Wide* out) {
  constexpr int64_t kPiece = 1024;
  std::array<Narrow, kPiece> piece;
  for (int64_t first = 0; first < count; first += kPiece) {
    const int64_t length = std::min(kPiece, count - first);
    decode(dtype, data + bytesOf(dtype, first), length, piece.data());
    std::copy_n(piece.data(), length, out + first);
  }
}

template <class Stored>
void decodeExactly(const std::byte* data, int64_t count, ExactValue* out) {
  for (int64_t i = 0; i < count; ++i) out[i] = ExactValue(loadAs<Stored>(data, i));
}

}  // namespace

void decode(DType dtype, const std::byte* data, int64_t count, float* out) {
  if (HWY_DYNAMIC_DISPATCH(decodePlainToFloats)(dtype, data, count, out)) return;
  if (!info(dtype).hasValues) throw Error("values of type {} are not available", nameOf(dtype));
  if (info(dtype).kind == DTypeKind::Block) return decodeBlocks(dtype, data, count, out);
  if (info(dtype).kind == DTypeKind::Complex) return decodeMagnitudes(dtype, data, count, out);
  const std::array<float, 256>& values = byteValues(dtype);
  for (int64_t i = 0; i < count; ++i) out[i] = values[loadAs<uint8_t>(data, i)];
}

void decode(DType dtype, const std::byte* data, int64_t count, double* out) {
  if (HWY_DYNAMIC_DISPATCH(decodePlainToDoubles)(dtype, data, count, out)) return;
  if (info(dtype).kind == DTypeKind::Complex) return decodeMagnitudes(dtype, data, count, out);
  decodeThrough<float>(dtype, data, count, out);
}

void decode(DType dtype, const std::byte* data, int64_t count, ExactValue* out) {
  if (dtype == DType::I64) return decodeExactly<int64_t>(data, count, out);
  if (dtype == DType::U64) return decodeExactly<uint64_t>(data, count, out);
  if (dtype == DType::C64) return decodeExactly<std::complex<float>>(data, count, out);
  if (dtype == DType::C128) return decodeExactly<std::complex<double>>(data, count, out);
  decodeThrough<double>(dtype, data, count, out);
}

}  // namespace weighbridge
#endif
