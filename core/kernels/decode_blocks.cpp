#include "core/kernels/decode_blocks.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/decode_blocks.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace weighbridge::HWY_NAMESPACE::blocks {

using Block = const uint8_t*;
using Codes = hn::RebindToSigned<Floats>;
using Levels = std::array<float, 16>;

/// Adding it changes nothing, not even the sign of a zero.
constexpr float kNoOffset = -0.0F;
constexpr Levels kNonLinearLevels{-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113};
constexpr Levels kDoubledE2M1Levels{0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};

HWY_INLINE float halfAt(Block at) {
  const uint32_t bits = at[0] | at[1] << 8;
  const uint32_t rest = bits & 0x7FFF;
  const uint32_t magnitude = rest < 0x400 ? std::bit_cast<uint32_t>(static_cast<float>(rest) * 0x1p-24F)
                                          : (rest << 13) + ((rest < 0x7C00 ? 112U : 224U) << 23);
  return std::bit_cast<float>(magnitude | (bits & 0x8000) << 16);
}

/// The same few bits of each byte of a run, one element to a byte.
struct Plane {
  Block bytes = nullptr;
  int shift = 0;
  int width = 0;
};

HWY_INLINE hn::Vec<Codes> loadPlane(Plane plane, size_t first) {
  const auto bytes = hn::PromoteTo(Codes(), hn::LoadU(hn::Rebind<uint8_t, Codes>(), plane.bytes + first));
  return hn::And(hn::ShiftRightSame(bytes, plane.shift), hn::Set(Codes(), (1 << plane.width) - 1));
}

HWY_INLINE void storeScaled(hn::Vec<Floats> values, float scale, float offset, float* out) {
  hn::StoreU(hn::MulAdd(values, hn::Set(Floats(), scale), hn::Set(Floats(), offset)), Floats(), out);
}

/// (code - zero) * scale + offset, where the code is `high`'s bits above `low`'s.
template <size_t Count>
HWY_INLINE void emit(Plane low, Plane high, int zero, float scale, float offset, float* out) {
  for (size_t i = 0; i < Count; i += hn::Lanes(Floats())) {
    auto codes = loadPlane(low, i);
    if (high.width > 0) codes = hn::Or(codes, hn::ShiftLeftSame(loadPlane(high, i), low.width));
    storeScaled(hn::ConvertTo(Floats(), hn::Sub(codes, hn::Set(Codes(), zero))), scale, offset, out + i);
  }
}

/// In the types with 32 elements to 16 bytes, the low nibbles come first.
HWY_INLINE void emitNibbles(Block nibbles, int zero, float scale, float offset, float* out) {
  for (int half = 0; half < 2; ++half) emit<16>({nibbles, 4 * half, 4}, {}, zero, scale, offset, out + 16 * half);
}

HWY_INLINE void emitLevels(Block nibbles, const Levels& levels, float scale, float* out) {
  for (int i = 0; i < 32; i += hn::Lanes(Floats())) {
    const auto values = hn::GatherIndex(Floats(), levels.data(), loadPlane({nibbles, i / 16 * 4, 4}, i % 16));
    storeScaled(values, scale, kNoOffset, out + i);
  }
}

/// Four bytes with each element's fifth bit, then the nibbles.
HWY_INLINE void emitFiveBits(Block bits, int zero, float scale, float offset, float* out) {
  static constexpr std::array<int32_t, 16> kLaneBits{1,   2,   4,    8,    16,   32,   64,    128,
                                                     256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  const auto fifths = loadAs<int32_t>(reinterpret_cast<const std::byte*>(bits));
  for (int i = 0; i < 32; i += hn::Lanes(Floats())) {
    const auto isSet = hn::TestBit(hn::Set(Codes(), fifths >> i), hn::LoadU(Codes(), kLaneBits.data()));
    const auto codes = hn::Add(loadPlane({bits + 4, i / 16 * 4, 4}, i % 16),
                               hn::IfThenElse(isSet, hn::Set(Codes(), 16 - zero), hn::Set(Codes(), -zero)));
    storeScaled(hn::ConvertTo(Floats(), codes), scale, offset, out + i);
  }
}

/// Group `group` of 16 elements, where each run of 32 bytes holds 128 elements of two bits.
HWY_INLINE Plane pairsOf(Block bytes, int group) {
  return {bytes + group / 8 * 32 + group % 2 * 16, group / 2 % 4 * 2, 2};
}

/// Q4_K, and Q5_K with `fifths`: eight groups, each with a six-bit scale and minimum.
HWY_INLINE void emitWithMinimums(Block block, Block nibbles, Block fifths, int fifthWidth, float* out) {
  const float scaleUnit = halfAt(block);
  const float minimumUnit = halfAt(block + 2);
  const Block packed = block + 4;
  for (int g = 0; g < 8; ++g) {
    const int scale = g < 4 ? packed[g] & 63 : (packed[g + 4] & 15) | packed[g - 4] >> 6 << 4;
    const int minimum = g < 4 ? packed[g + 4] & 63 : packed[g + 4] >> 4 | packed[g] >> 6 << 4;
    emit<32>({nibbles + g / 2 * 32, g % 2 * 4, 4}, {fifths, g, fifthWidth}, 0, scaleUnit * scale,
             -(minimumUnit * minimum), out + 32 * g);
  }
}

/// Each byte is a fraction in base three, whose digits go to elements `Count` apart.
template <int Count>
HWY_INLINE void unpackTrits(Block bytes, int digits, uint8_t* codes) {
  for (int digit = 0, power = 1; digit < digits; ++digit, power *= 3) {
    for (int i = 0; i < Count; ++i) codes[digit * Count + i] = static_cast<uint8_t>(bytes[i] * power) * 3 >> 8;
  }
}

HWY_INLINE void decodeQ4_0(Block block, float* out) {
  emitNibbles(block + 2, 8, halfAt(block), kNoOffset, out);
}

HWY_INLINE void decodeQ4_1(Block block, float* out) {
  emitNibbles(block + 4, 0, halfAt(block), halfAt(block + 2), out);
}

HWY_INLINE void decodeQ5_0(Block block, float* out) {
  emitFiveBits(block + 2, 16, halfAt(block), kNoOffset, out);
}

HWY_INLINE void decodeQ5_1(Block block, float* out) {
  emitFiveBits(block + 4, 0, halfAt(block), halfAt(block + 2), out);
}

HWY_INLINE void decodeQ8_0(Block block, float* out) {
  const float scale = halfAt(block);
  for (size_t i = 0; i < 32; i += hn::Lanes(Floats())) {
    const auto codes = hn::LoadU(hn::Rebind<int8_t, Codes>(), reinterpret_cast<const int8_t*>(block + 2 + i));
    storeScaled(hn::ConvertTo(Floats(), hn::PromoteTo(Codes(), codes)), scale, kNoOffset, out + i);
  }
}

HWY_INLINE void decodeQ2_K(Block block, float* out) {
  const float scaleUnit = halfAt(block + 80);
  const float minimumUnit = halfAt(block + 82);
  for (int g = 0; g < 16; ++g) {
    emit<16>(pairsOf(block + 16, g), {}, 0, scaleUnit * (block[g] & 15), -(minimumUnit * (block[g] >> 4)),
             out + 16 * g);
  }
}

HWY_INLINE void decodeQ3_K(Block block, float* out) {
  const float unit = halfAt(block + 108);
  for (int g = 0; g < 16; ++g) {
    const int scale = (block[96 + g % 8] >> g / 8 * 4 & 15) | (block[104 + g % 4] >> g / 4 * 2 & 3) << 4;
    emit<16>(pairsOf(block + 32, g), {block + g % 2 * 16, g / 2, 1}, 4, unit * (scale - 32), kNoOffset, out + 16 * g);
  }
}

HWY_INLINE void decodeQ4_K(Block block, float* out) {
  emitWithMinimums(block, block + 16, nullptr, 0, out);
}

HWY_INLINE void decodeQ5_K(Block block, float* out) {
  emitWithMinimums(block, block + 48, block + 16, 1, out);
}

HWY_INLINE void decodeQ6_K(Block block, float* out) {
  const float unit = halfAt(block + 208);
  for (int g = 0; g < 16; ++g) {
    emit<16>({block + g / 8 * 64 + g % 4 * 16, g / 4 % 2 * 4, 4}, pairsOf(block + 128, g), 32,
             unit * static_cast<int8_t>(block[192 + g]), kNoOffset, out + 16 * g);
  }
}

HWY_INLINE void decodeIQ4_NL(Block block, float* out) {
  emitLevels(block + 2, kNonLinearLevels, halfAt(block), out);
}

HWY_INLINE void decodeIQ4_XS(Block block, float* out) {
  const float unit = halfAt(block);
  for (int g = 0; g < 8; ++g) {
    const int scale = (block[4 + g / 2] >> g % 2 * 4 & 15) | (block[2 + g / 4] >> g % 4 * 2 & 3) << 4;
    emitLevels(block + 8 + 16 * g, kNonLinearLevels, unit * (scale - 32), out + 32 * g);
  }
}

HWY_INLINE void decodeTQ1_0(Block block, float* out) {
  std::array<uint8_t, 256> codes;
  unpackTrits<32>(block, 5, codes.data());
  unpackTrits<16>(block + 32, 5, codes.data() + 160);
  unpackTrits<4>(block + 48, 4, codes.data() + 240);
  emit<256>({codes.data(), 0, 2}, {}, 1, halfAt(block + 52), kNoOffset, out);
}

HWY_INLINE void decodeTQ2_0(Block block, float* out) {
  const float scale = halfAt(block + 64);
  for (int g = 0; g < 16; ++g) emit<16>(pairsOf(block, g), {}, 1, scale, kNoOffset, out + 16 * g);
}

HWY_INLINE void decodeMXFP4(Block block, float* out) {
  const uint32_t exponent = block[0];
  const auto halfScale = std::bit_cast<float>(exponent < 2 ? 0x200000U << exponent : (exponent - 1) << 23);
  emitLevels(block + 1, kDoubledE2M1Levels, halfScale, out);
}

template <void (*DecodeOne)(Block, float*)>
void decodeEach(const DTypeInfo& type, const std::byte* data, int64_t count, float* out) {
  for (const float* end = out + count; out < end; out += type.blockElements, data += type.blockBytes) {
    DecodeOne(reinterpret_cast<Block>(data), out);
  }
}

}  // namespace weighbridge::HWY_NAMESPACE::blocks

namespace weighbridge::HWY_NAMESPACE {

void decodeBlocksOfType(const DTypeInfo& type, const std::byte* data, int64_t count, float* out) {
  using namespace blocks;
  switch (type.dtype) {
      // clang-format off
    case DType::Q4_0: return decodeEach<decodeQ4_0>(type, data, count, out);
    case DType::Q4_1: return decodeEach<decodeQ4_1>(type, data, count, out);
    case DType::Q5_0: return decodeEach<decodeQ5_0>(type, data, count, out);
    case DType::Q5_1: return decodeEach<decodeQ5_1>(type, data, count, out);
    case DType::Q8_0: return decodeEach<decodeQ8_0>(type, data, count, out);
    case DType::Q2_K: return decodeEach<decodeQ2_K>(type, data, count, out);
    case DType::Q3_K: return decodeEach<decodeQ3_K>(type, data, count, out);
    case DType::Q4_K: return decodeEach<decodeQ4_K>(type, data, count, out);
    case DType::Q5_K: return decodeEach<decodeQ5_K>(type, data, count, out);
    case DType::Q6_K: return decodeEach<decodeQ6_K>(type, data, count, out);
    case DType::IQ4_NL: return decodeEach<decodeIQ4_NL>(type, data, count, out);
    case DType::IQ4_XS: return decodeEach<decodeIQ4_XS>(type, data, count, out);
    case DType::TQ1_0: return decodeEach<decodeTQ1_0>(type, data, count, out);
    case DType::TQ2_0: return decodeEach<decodeTQ2_0>(type, data, count, out);
    case DType::MXFP4: return decodeEach<decodeMXFP4>(type, data, count, out);
    default: return;
      // clang-format on
  }
}

}  // namespace weighbridge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weighbridge {
namespace {

HWY_EXPORT(decodeBlocksOfType);

}  // namespace

void decodeBlocks(DType dtype, const std::byte* data, int64_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(decodeBlocksOfType)(info(dtype), data, count, out);
}

}  // namespace weighbridge
#endif
