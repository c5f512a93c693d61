#pragma once

#include "core/formats/format.h"

namespace weighbridge {

const Format& ggufFormat();

inline constexpr std::string_view kGgufMagic = "GGUF";
/// The code of a finding that a file has names or shapes which llama.cpp refuses, as some other programs' files do.
inline constexpr const char* kBeyondGgmlCode = "beyond_ggml";

/// Unknown for an id that is retired or newer than this program.
DType dtypeOfGgmlType(uint32_t id);
std::optional<uint32_t> ggmlTypeOf(DType dtype);
/// Whether ggml takes the name (63 bytes) and the number of axes (4).
bool fitsGgml(const Entry& entry);
/// What `general.alignment` says, or its default. Throws if that is no power of two.
int64_t ggufAlignment(const Metadata& metadata);
inline int64_t ggufPadded(int64_t size, int64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

Draft readGguf(const FilePtr& file);
void prepareGguf(Draft& draft, Findings& findings);
void writeGguf(const Checkpoint& checkpoint, OutputFile& file, Progress& progress);

}  // namespace weighbridge
