#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/gguf/gguf.h"
#include "core/formats/gguf/gguf_values.h"
#include "core/formats/writing.h"
#include "core/io/output_file.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

void checkGgufTensors(const Draft& draft, Findings& findings) {
  refuseDTypes(draft, "GGUF", [](DType dtype) { return ggmlTypeOf(dtype).has_value(); }, findings);
  // A source that already goes beyond ggml's limits was made for a program that takes it.
  if (std::ranges::count(draft.origin.findings, kBeyondGgmlCode, &Finding::code) > 0) return;
  const auto misfit = std::ranges::find_if_not(draft.entries, fitsGgml);
  if (misfit == draft.entries.end()) return;
  findings.push_back({Severity::Error, kBeyondGgmlCode,
                      tr("llama.cpp would refuse {}: GGUF takes names of at most 63 bytes, and at most 4 axes.",
                         inQuotes(misfit->name)),
                      misfit->name});
}

void checkGgufMetadata(const Metadata& metadata, Findings& findings) {
  std::string discarded;
  for (const MetadataEntry& entry : metadata) {
    try {
      discarded.clear();
      appendGgufEntry(discarded, entry);
    } catch (const Error& error) {
      findings.push_back(
          {Severity::Error, "bad_metadata", tr("The metadata entry {} {}.", inQuotes(entry.key), error.what())});
    }
  }
  try {
    ggufAlignment(metadata);
  } catch (const Error& error) {
    findings.push_back({Severity::Error, "bad_metadata", fmt::format("{}.", error.what())});
  }
}

}  // namespace

void prepareGguf(Draft& draft, Findings& findings) {
  if (draft.origin.format != ggufFormat().name) {
    findings.push_back({Severity::Error, "not_from_gguf",
                        tr("GGUF is written only from a GGUF, since llama.cpp needs names, layouts and a vocabulary of "
                           "its own. Use llama.cpp's convert_hf_to_gguf.py, or choose another format.")});
    return;
  }
  // The parts of a split come out as one file.
  if (draft.origin.files.size() > 1) {
    std::erase_if(draft.metadata, [](const MetadataEntry& entry) { return entry.key.starts_with("split."); });
  }
  checkGgufTensors(draft, findings);
  checkGgufMetadata(draft.metadata, findings);
}

void writeGguf(const Checkpoint& checkpoint, OutputFile& file, Progress& progress) {
  constexpr uint32_t kVersion = 3;
  const std::vector<Entry>& entries = checkpoint.entries();
  const int64_t alignment = ggufAlignment(checkpoint.metadata());
  std::string header(kGgufMagic);
  appendNumber<uint32_t>(header, kVersion);
  appendNumber<uint64_t>(header, entries.size());
  appendNumber<uint64_t>(header, checkpoint.metadata().size());
  for (const MetadataEntry& entry : checkpoint.metadata()) appendGgufEntry(header, entry);
  std::vector<int64_t> offsets{0};
  for (const Entry& entry : entries) {
    const Shape& shape = entry.tensor->shape();
    appendGgufText(header, entry.name);
    appendNumber<uint32_t>(header, shape.size());
    for (size_t axis = shape.size(); axis-- > 0;) appendNumber<int64_t>(header, shape[axis]);
    appendNumber<uint32_t>(header, ggmlTypeOf(entry.tensor->dtype()).value());
    appendNumber<int64_t>(header, offsets.back());
    offsets.push_back(offsets.back() + ggufPadded(entry.tensor->bytes(), alignment));
  }
  const int64_t start = ggufPadded(std::ssize(header), alignment);
  file.reserve(start + offsets.back());
  file.write(0, header);
  parallelFor(std::ssize(entries), [&](int64_t i) { writeVerified(entries[i], file, start + offsets[i], progress); });
}

}  // namespace weighbridge
