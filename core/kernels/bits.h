#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace weighbridge {

static_assert(std::endian::native == std::endian::little, "Tensors are read and written in little-endian order");

/// The `index`th T of a buffer with any alignment.
template <class T>
T loadAs(const std::byte* data, int64_t index = 0) {
  T value;
  std::memcpy(&value, data + index * sizeof(T), sizeof(T));
  return value;
}

inline constexpr int64_t kCacheLine = 64;
/// How many elements a kernel takes at a time: few enough for the stack and the cache, and whole blocks of any dtype.
inline constexpr int64_t kKernelSpan = 8192;
/// SIMD loops take multiples of this many elements: two of the widest vectors we use.
inline constexpr int64_t kVectorStep = 32;

inline int64_t roundUpToVectorStep(int64_t count) {
  return (count + kVectorStep - 1) / kVectorStep * kVectorStep;
}

}  // namespace weighbridge
