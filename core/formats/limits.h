#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/error.h"
#include "core/base/text.h"

// The limits that several formats share. docs/formats.md lists them all.
namespace weighbridge {

inline constexpr int64_t kMaxHeaderBytes = 1'000'000'000;
inline constexpr int64_t kMaxConfigBytes = 32 << 20;
inline constexpr int64_t kMaxFileOffset = int64_t{1} << 60;
inline constexpr int64_t kMaxTensorsInFile = 5'000'000;
/// Numbers and texts in the metadata of one file, the items of lists included.
inline constexpr int64_t kMaxMetadataValues = 8'000'000;

inline void checkTensorCount(uint64_t count, std::string_view subject) {
  if (count > kMaxTensorsInFile) {
    throw Error("{} has more than {} tensors, which is the limit.", subject, formatExact(kMaxTensorsInFile));
  }
}

inline void checkMetadataCount(uint64_t count, std::string_view subject) {
  if (count > kMaxMetadataValues) {
    throw Error("{} has more than {} metadata values, which is the limit.", subject, formatExact(kMaxMetadataValues));
  }
}

}  // namespace weighbridge
