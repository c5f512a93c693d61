#include "core/formats/npytens/npytens.h"

#include "core/base/python_json.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/numpy/numpy_array.h"
#include "core/formats/tensor_placer.h"
#include "core/formats/trailing_bytes.h"
#include "core/formats/writing.h"
#include "core/io/byte_views.h"
#include "core/io/checksums.h"
#include "core/io/cursor.h"
#include "core/io/output_file.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

constexpr std::string_view kNpytensMagic{"NPYTENS\0", 8};
constexpr int64_t kNpytensPrefixBytes = 16;
constexpr size_t kDigestDigits = 16;

bool recognisesNpytens(const File& /*file*/, std::string_view head) {
  return head.starts_with(kNpytensMagic);
}

BytesPtr withSha256(BytesPtr bytes, const std::string& recorded, const File& file) {
  // The bytes keep the file alive.
  return withChecksum(std::move(bytes), [recorded = lowercase(recorded), &file](const Bytes& data, Progress& progress) {
    const std::string digest = sha256Of(data, progress).substr(0, std::max(kDigestDigits, recorded.size()));
    if (digest == recorded) return;
    throw Error(
        "its data in {} fails its checksum: the SHA-256 starts with {}, and the header records {}. Download or "
        "copy the file again.",
        inQuotes(file.path().string()), digest, inQuotes(recorded));
  });
}

Draft readNpytens(const FilePtr& file) {
  const std::string path = file->path().string();
  const auto length = Cursor(file, inQuotes(path), kNpytensMagic.size()).takeNumber<int64_t>();
  TensorTable table = parseTensorTable(*file, kNpytensPrefixBytes, length);
  Draft draft{.metadata = std::move(table.metadata)};
  TensorPlacer placer(file);
  std::vector<std::string> unchecked;
  for (TableRow& row : table.rows) {
    const NumpyType type = parseNumpyType(row.dtype);
    if (row.sha256.empty()) unchecked.push_back(row.name);
    const auto decode = [&](BytesPtr bytes) {
      if (!row.sha256.empty()) bytes = withSha256(std::move(bytes), row.sha256, *file);
      return type.isBigEndian ? byteSwapped(std::move(bytes), type.dtype) : bytes;
    };
    TensorPtr tensor = placer.place(row, type.dtype, kNpytensPrefixBytes + length, decode);
    draft.entries.push_back({std::move(row.name), std::move(tensor)});
  }
  placer.addFindings(draft.origin.findings);
  if (const int64_t end = std::max(placer.end(), kNpytensPrefixBytes + length); end < file->size()) {
    refuseRestartedDownload(*file, end);
    draft.origin.findings.push_back(trailingBytesFinding(*file, end));
  }
  if (!unchecked.empty()) {
    draft.origin.findings.push_back({Severity::Note, "no_checksum",
                                     tr("{} records no SHA-256 for {}.", inQuotes(path), listSome(unchecked)),
                                     unchecked.front(), path});
  }
  return draft;
}

void prepareNpytens(Draft& draft, Findings& findings) {
  refuseDTypes(draft, "NPYTENS", isNumpyDType, findings);
  refuseMetadataAsName(draft, findings);
}

void writeNpytens(const Checkpoint& checkpoint, OutputFile& file, Progress& progress) {
  std::vector<std::string> metadata;
  for (const MetadataEntry& entry : checkpoint.metadata()) {
    metadata.push_back(dumpJson(entry.key) + ":" + dumpPythonJson(*entry.value));
  }
  std::string header = fmt::format(R"({{"__metadata__":{{{}}})", fmt::join(metadata, ","));
  const std::vector<const Entry*> stored = storedEntries(checkpoint);
  std::vector<int64_t> offsets{0};
  // The digests have a fixed length, so they are filled in once the data is written.
  std::vector<size_t> digestPlaces;
  for (const Entry* entry : stored) {
    const Tensor& tensor = *entry->tensor;
    fmt::format_to(std::back_inserter(header), R"(,{}:{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}],"sha256":")",
                   dumpJson(entry->name), numpyNameOf(tensor.dtype()), fmt::join(tensor.shape(), ","), offsets.back(),
                   offsets.back() + tensor.bytes());
    digestPlaces.push_back(header.size());
    header.append(kDigestDigits, '0').append("\"}");
    offsets.push_back(offsets.back() + tensor.bytes());
  }
  header += '}';

  const int64_t start = kNpytensPrefixBytes + std::ssize(header);
  file.reserve(start + offsets.back());
  parallelFor(std::ssize(stored), [&](int64_t i) {
    const BytesPtr written = writeVerified(*stored[i], file, start + offsets[i], progress);
    sha256Of(*written, progress).copy(header.data() + digestPlaces[i], kDigestDigits);
  });
  std::string prefix(kNpytensMagic);
  appendNumber<int64_t>(prefix, std::ssize(header));
  file.write(0, prefix + header);
}

}  // namespace

const Format& npytensFormat() {
  static const Format kFormat{"npytens",
                              "NPYTENS",
                              {".npytens"},
                              TieSupport::InMetadata,
                              recognisesNpytens,
                              readNpytens,
                              prepareNpytens,
                              writeNpytens,
                              tr("Arrays with a SHA-256 each, ties and typed metadata. No BF16, FP8 or GGUF blocks.")};
  return kFormat;
}

}  // namespace weighbridge
