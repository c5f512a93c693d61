#include "core/formats/safetensors/safetensors.h"

#include "core/base/python_json.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/tensor_placer.h"
#include "core/formats/trailing_bytes.h"
#include "core/formats/writing.h"
#include "core/io/output_file.h"
#include "core/kernels/bits.h"

namespace weighbridge {
namespace {

constexpr int64_t kLengthBytes = 8;
constexpr int64_t kReferenceHeaderLimit = 100'000'000;

int64_t headerLength(std::string_view head) {
  return loadAs<int64_t>(reinterpret_cast<const std::byte*>(head.data()));
}

bool isSafetensorsType(DType dtype) {
  return dtype <= DType::U64;
}

bool recognisesSafetensors(const File& /*file*/, std::string_view head) {
  const size_t brace = head.find_first_not_of(" \t\r\n", kLengthBytes);
  return brace != std::string_view::npos && head[brace] == '{' && headerLength(head) >= 2 &&
         headerLength(head) < int64_t{1} << 32;
}

/// The reference library insists that the tensors tile the data exactly; we can read them all the same.
void checkLayout(const File& file, std::vector<std::pair<int64_t, int64_t>> ranges, int64_t dataBytes,
                 Findings& findings) {
  const auto warn = [&](const char* code, std::string_view what) {
    findings.push_back({Severity::Warning, code,
                        tr("{} {}, so the safetensors library will refuse it. An export writes a clean file.",
                           inQuotes(file.path().string()), what),
                        "", file.path().string()});
  };
  std::ranges::sort(ranges);
  int64_t end = 0;
  int64_t unused = 0;
  bool overlaps = false;
  for (const auto& [first, last] : ranges) {
    unused += std::max<int64_t>(0, first - end);
    overlaps = overlaps || first < std::min(end, last);
    end = std::max(end, last);
  }
  if (overlaps) warn("overlap", tr("has tensors whose bytes overlap"));
  if (unused > 0) warn("gap", tr("has {} between its tensors", counted(unused, "unused byte")));
  if (end >= dataBytes) return;
  const int64_t endInFile = file.size() - dataBytes + end;
  refuseRestartedDownload(file, endInFile);
  findings.push_back(trailingBytesFinding(file, endInFile));
  findings.back().message += tr(" The safetensors library refuses such a file.");
}

Draft readSafetensors(const FilePtr& file) {
  const int64_t length = headerLength(file->readString(0, kLengthBytes));
  TensorTable table = parseTensorTable(*file, kLengthBytes, length);
  Draft draft{.metadata = std::move(table.metadata)};
  draft.entries.reserve(table.rows.size());
  TensorPlacer placer(file);
  std::vector<std::pair<int64_t, int64_t>> ranges;
  for (TableRow& row : table.rows) {
    const DType dtype = dtypeNamed(row.dtype).value_or(DType::Unknown);
    TensorPtr tensor = placer.place(row, isSafetensorsType(dtype) ? dtype : DType::Unknown, kLengthBytes + length);
    if (tensor->dtype() != DType::Unknown) ranges.emplace_back(row.offsets[0], row.offsets[1]);
    draft.entries.push_back({std::move(row.name), std::move(tensor)});
  }
  Findings& findings = draft.origin.findings;
  placer.addFindings(findings);
  if (ranges.size() == table.rows.size()) {
    checkLayout(*file, std::move(ranges), file->size() - kLengthBytes - length, findings);
  }
  if (length > kReferenceHeaderLimit) {
    findings.push_back({Severity::Warning, "large_header",
                        tr("The header of {} has {}; the safetensors library refuses more than 100 MB. Export "
                           "it as a folder of smaller shards.",
                           inQuotes(file->path().string()), formatBytes(length)),
                        "", file->path().string()});
  }
  return draft;
}

void prepareSafetensors(Draft& draft, Findings& findings) {
  refuseDTypes(draft, "safetensors", isSafetensorsType, findings);
  refuseMetadataAsName(draft, findings);
  if (!findValue(draft.metadata, "format")) draft.metadata.emplace_back("format", "pt");
}

/// Widest first and then by name, as the reference writer has it, which keeps every tensor aligned.
std::vector<const Entry*> inFileOrder(const Checkpoint& checkpoint) {
  std::vector<const Entry*> order = storedEntries(checkpoint);
  std::ranges::stable_sort(order, [](const Entry* a, const Entry* b) {
    return a->tensor->dtype() == b->tensor->dtype() ? a->name < b->name : a->tensor->dtype() > b->tensor->dtype();
  });
  return order;
}

void writeSafetensors(const Checkpoint& checkpoint, OutputFile& file, Progress& progress) {
  std::vector<std::string> metadata;
  for (const MetadataEntry& entry : checkpoint.metadata()) {
    metadata.push_back(dumpJson(entry.key) + ":" +
                       dumpJson(entry.value->is_string() ? *entry.value : Json(dumpPythonJson(*entry.value))));
  }
  std::string header = fmt::format(R"({{"__metadata__":{{{}}})", fmt::join(metadata, ","));
  const std::vector<const Entry*> order = inFileOrder(checkpoint);
  int64_t dataBytes = 0;
  for (const Entry* entry : order) {
    const Tensor& tensor = *entry->tensor;
    fmt::format_to(std::back_inserter(header), R"(,{}:{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})",
                   dumpJson(entry->name), nameOf(tensor.dtype()), fmt::join(tensor.shape(), ","), dataBytes,
                   dataBytes + tensor.bytes());
    dataBytes += tensor.bytes();
  }
  header += '}';
  header.resize((header.size() + 7) / 8 * 8, ' ');

  const int64_t length = std::ssize(header);
  file.reserve(kLengthBytes + length + dataBytes);
  file.write(0, reinterpret_cast<const std::byte*>(&length), kLengthBytes);
  file.write(kLengthBytes, header);
  writeEndToEnd(order, file, kLengthBytes + length, progress);
}

}  // namespace

const Format& safetensorsFormat() {
  static const Format kFormat{"safetensors",
                              "safetensors",
                              {".safetensors"},
                              TieSupport::InMetadata,
                              recognisesSafetensors,
                              readSafetensors,
                              prepareSafetensors,
                              writeSafetensors,
                              tr("The weights alone, with ties and metadata as text. No GGUF blocks or C128.")};
  return kFormat;
}

}  // namespace weighbridge
