#include "core/formats/tensor_placer.h"

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/limits.h"
#include "core/io/byte_views.h"
#include "core/io/stored_tensor.h"

namespace weighbridge {
namespace {

void checkRow(const TableRow& row, DType dtype) {
  if (dtype == DType::Unknown) throw Error("its dtype {} is not known", inQuotes(row.dtype));
  if (row.hasBadNumber || !row.hasShape || row.offsets.size() != 2) {
    throw Error("its shape or data_offsets are missing or are not lists of integers");
  }
  const int64_t count = checkedElementCount(row.shape);
  if (count % info(dtype).blockElements != 0) throw Error("{} {} elements are not whole bytes", count, row.dtype);
  if (row.offsets[0] < 0 || row.offsets[1] < row.offsets[0] || row.offsets[1] > kMaxFileOffset) {
    throw Error("its data_offsets {} are not a range in a file", formatIndex(row.offsets));
  }
  if (row.offsets[1] - row.offsets[0] != bytesOf(dtype, count)) {
    throw Error("{} of {} takes {}, but its data_offsets span {}", formatShape(row.shape), row.dtype,
                counted(bytesOf(dtype, count), "byte"), formatExact(row.offsets[1] - row.offsets[0]));
  }
}

}  // namespace

TensorPtr TensorPlacer::place(const std::string& name, DType dtype, Shape shape, int64_t offset, const Decode& decode) {
  const int64_t bytes = bytesOf(dtype, checkedElementCount(shape));
  if (bytes > 0 && offset + bytes > file_->size()) return cutOff(name, dtype, std::move(shape), offset + bytes);
  offset = std::min(offset, file_->size());
  end_ = std::max(end_, offset + bytes);
  if (!decode) return storedTensor(dtype, std::move(shape), file_, offset);
  return storedTensor(dtype, std::move(shape), decode(windowOf(file_, offset, bytes)), 0);
}

TensorPtr TensorPlacer::place(TableRow& row, DType dtype, int64_t dataStart, const Decode& decode) {
  try {
    checkRow(row, dtype);
  } catch (const Error& error) {
    return malformed(row.name, error.what());
  }
  return place(row.name, dtype, std::move(row.shape), dataStart + row.offsets[0], decode);
}

TensorPtr TensorPlacer::cutOff(const std::string& name, DType dtype, Shape shape, int64_t end) {
  const int64_t bytes = bytesOf(dtype, checkedElementCount(shape));
  truncated_.push_back(name);
  end_ = std::max(end_, end);
  return unreadableTensor(dtype, std::move(shape),
                          tr("{} is truncated, and lacks {} of this tensor's {}", inQuotes(file_->path().string()),
                             formatExact(std::min(bytes, end - file_->size())), counted(bytes, "byte")));
}

TensorPtr TensorPlacer::malformed(const std::string& name, std::string_view problem) {
  const std::string path = file_->path().string();
  if (problem.ends_with('.')) problem.remove_suffix(1);
  malformed_.push_back({Severity::Error, "malformed_tensor",
                        tr("{} in {} cannot be read: {}.", inQuotes(name), inQuotes(path), problem), name, path});
  return unreadableTensor(DType::Unknown, {0}, std::string(problem));
}

void TensorPlacer::addFindings(Findings& findings) const {
  findings.insert(findings.end(), malformed_.begin(), malformed_.end());
  if (!truncated_.empty()) findings.push_back(truncatedFinding(*file_, end_, truncated_));
}

Finding truncatedFinding(const File& file, int64_t neededSize, std::span<const std::string> cutOff) {
  const std::string path = file.path().string();
  const std::string lost =
      cutOff.empty() ? "" : tr(", which cuts off {} ({})", counted(std::ssize(cutOff), "tensor"), listSome(cutOff));
  return {Severity::Error, "truncated",
          tr("{} is truncated: {} of its {} are missing{}. Download or copy it again, or drop what is cut off "
             "and keep the rest.",
             inQuotes(path), formatExact(neededSize - file.size()), counted(neededSize, "byte"), lost),
          cutOff.empty() ? "" : cutOff.front(), path};
}

}  // namespace weighbridge
