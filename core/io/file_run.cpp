#include "core/io/file_run.h"

#include "core/io/file.h"

namespace weighbridge {
namespace {

FileRange rangeFrom(const Tensor& tensor, int64_t first) {
  const FileRange whole = tensor.fileRange().value();
  return {whole.file, whole.offset + bytesOf(tensor.dtype(), first)};
}

}  // namespace

FileRun::FileRun(const Tensor& tensor, int64_t first, int64_t count, int64_t mostAtOnce)
    : dtype_(tensor.dtype()),
      range_(rangeFrom(tensor, first)),
      mapping_(range_, bytesOf(dtype_, count)),
      buffer_(bytesOf(dtype_, mostAtOnce)) {}

const std::byte* FileRun::read(int64_t first, int64_t count) const {
  if (mapping_.data()) return mapping_.data() + bytesOf(dtype_, first);
  range_.file->read(range_.offset + bytesOf(dtype_, first), bytesOf(dtype_, count), buffer_.data());
  return buffer_.data();
}

}  // namespace weighbridge
