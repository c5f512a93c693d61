#include "core/base/translation.h"
#include "core/formats/gguf/gguf.h"
#include "core/formats/gguf/gguf_values.h"
#include "core/formats/limits.h"
#include "core/formats/tensor_placer.h"
#include "core/formats/trailing_bytes.h"
#include "core/io/byte_views.h"

namespace weighbridge {
namespace {

struct TensorRecord {
  std::string name;
  Shape shape;
  uint32_t type = 0;
  uint64_t offset = 0;
};

TensorRecord takeTensorRecord(GgufCursor& cursor) {
  TensorRecord record{.name = cursor.text()};
  const auto rank = cursor.number<uint32_t>();
  if (rank > kMaxRank) throw cursor.damaged(tr("{} has {} axes", inQuotes(record.name), rank));
  record.shape.resize(rank);
  for (size_t axis = rank; axis-- > 0;) record.shape[axis] = static_cast<int64_t>(cursor.count());
  record.type = cursor.number<uint32_t>();
  record.offset = cursor.number<uint64_t>();
  return record;
}

/// Where a block has the 16-bit scales that llama.cpp's converter swaps. It converts no other block types.
std::optional<std::vector<int>> swappedFieldsOf(DType dtype) {
  if (dtype == DType::Q4_0 || dtype == DType::Q8_0) return std::vector{0};
  if (dtype == DType::Q4_K) return std::vector{0, 2};
  if (dtype == DType::Q6_K) return std::vector{208};
  if (dtype == DType::MXFP4) return std::vector<int>();
  return std::nullopt;
}

BytesPtr fromBigEndian(BytesPtr bytes, DType dtype) {
  if (info(dtype).kind != DTypeKind::Block) return byteSwapped(std::move(bytes), dtype);
  return rewritten(std::move(bytes), [dtype, fields = *swappedFieldsOf(dtype)](std::byte* data, int64_t count) {
    for (const std::byte* end = data + count; data < end; data += info(dtype).blockBytes) {
      for (const int field : fields) std::swap(data[field], data[field + 1]);
    }
  });
}

TensorPtr placeRecord(const TensorRecord& record, int64_t dataStart, bool isBigEndian, TensorPlacer& placer) {
  const DType dtype = dtypeOfGgmlType(record.type);
  try {
    checkedElementCount(record.shape);
    if (dtype == DType::Unknown) throw Error("its GGUF type {} is retired, or newer than this program", record.type);
    if ((record.shape.empty() ? 1 : record.shape.back()) % info(dtype).blockElements != 0) {
      throw Error("its rows are not whole {} blocks of {} elements", nameOf(dtype), info(dtype).blockElements);
    }
    if (record.offset > kMaxFileOffset) throw Error("its offset {} is not in any file", record.offset);
  } catch (const Error& error) {
    return placer.malformed(record.name, error.what());
  }
  const int64_t offset = dataStart + static_cast<int64_t>(record.offset);
  if (!isBigEndian) return placer.place(record.name, dtype, record.shape, offset);
  if (info(dtype).kind == DTypeKind::Block && !swappedFieldsOf(dtype)) {
    return unreadableTensor(dtype, record.shape, tr("{} has no agreed big-endian layout", nameOf(dtype)));
  }
  return placer.place(record.name, dtype, record.shape, offset,
                      [&](BytesPtr bytes) { return fromBigEndian(std::move(bytes), dtype); });
}

void noteWhatGgmlRefuses(const File& file, Draft& draft) {
  std::vector<std::string> names;
  for (const Entry& entry : draft.entries) {
    if (!fitsGgml(entry)) names.push_back(entry.name);
  }
  if (names.empty()) return;
  draft.origin.findings.push_back(
      {Severity::Note, kBeyondGgmlCode,
       tr("llama.cpp refuses names over 63 bytes and more than 4 axes: {}.", listSome(names)), names.front(),
       file.path().string()});
}

/// ggml insists that each tensor starts where the one before it, padded, ends; we can read them all the same.
void checkOffsets(const File& file, const std::vector<TensorRecord>& records, int64_t alignment, Draft& draft) {
  uint64_t expected = 0;
  for (size_t i = 0; i < records.size() && draft.origin.findings.empty(); ++i) {
    if (records[i].offset != expected) {
      draft.origin.findings.push_back(
          {Severity::Warning, records[i].offset < expected ? "overlap" : "gap",
           tr("{} has {} at offset {} where {} is due, so llama.cpp will refuse it. An export writes a clean file.",
              inQuotes(file.path().string()), inQuotes(records[i].name), records[i].offset, expected),
           records[i].name, file.path().string()});
    }
    expected += ggufPadded(draft.entries[i].tensor->bytes(), alignment);
  }
}

}  // namespace

Draft readGguf(const FilePtr& file) {
  constexpr uint64_t kMostKeys = 1'000'000;
  GgufCursor cursor(file, inQuotes(file->path().string()));
  const uint64_t tensorCount = cursor.count();
  const uint64_t keyCount = cursor.count();
  checkTensorCount(tensorCount, cursor.subject());
  if (keyCount > kMostKeys) {
    throw Error("{} has more than {} metadata keys, which is the limit.", cursor.subject(), formatExact(kMostKeys));
  }
  Draft draft;
  for (uint64_t i = 0; i < keyCount; ++i) draft.metadata.push_back(cursor.metadataEntry());
  std::vector<TensorRecord> records;
  while (records.size() < tensorCount) records.push_back(takeTensorRecord(cursor));

  int64_t alignment = 0;
  try {
    alignment = ggufAlignment(draft.metadata);
  } catch (const Error& error) {
    throw cursor.damaged(error.what());
  }
  const int64_t dataStart = ggufPadded(cursor.position(), alignment);
  TensorPlacer placer(file);
  for (const TensorRecord& record : records) {
    draft.entries.push_back({record.name, placeRecord(record, dataStart, cursor.isBigEndian(), placer)});
  }
  placer.addFindings(draft.origin.findings);
  const int64_t end = std::max(placer.end(), dataStart);
  refuseRestartedDownload(*file, end, alignment - 1);
  if (file->size() - end >= alignment && draft.origin.findings.empty()) {
    draft.origin.findings.push_back(trailingBytesFinding(*file, end));
  }
  checkOffsets(*file, records, alignment, draft);
  noteWhatGgmlRefuses(*file, draft);
  return draft;
}

}  // namespace weighbridge
