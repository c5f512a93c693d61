#include "core/io/output_file.h"

#include <fcntl.h>

#include <atomic>

#include "core/base/scratch.h"
#include "core/io/chunks.h"
#include "core/io/file.h"
#include "core/io/system_error.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

constexpr int64_t kCopyPieceBytes = 8 << 20;
constexpr int64_t kWriteChunkBytes = 256 << 10;

int createNamelessFile(const std::filesystem::path& folder) {
  std::string name = folder / "weighbridge-XXXXXX";
  const int number = ::mkostemp(name.data(), O_CLOEXEC);
  if (number >= 0) ::unlink(name.c_str());
  return number;
}

/// A write of a few pages costs several times as much per byte as a long one. So tiles that end inside a row are
/// joined along it, as far as the memory goes that the missing workers would have had.
ChunkPlan planForWriting(const Tensor& tensor) {
  Shape tile = tensor.tile();
  if (tile.empty() || info(tensor.dtype()).blockElements > 1) return ChunkPlan(tensor, kWriteChunkBytes);
  tile.back() = std::min(tensor.shape().back(), tile.back() * std::clamp(16 / workerCount(), 1, 4));
  return {tensor.shape(), std::move(tile), tensor.bytes()};
}

/// Most file systems let one thread at a time write to a file, and make the others spin. This holds bytes back while
/// another thread writes, so that its own can go on computing.
class PatientWriter {
 public:
  explicit PatientWriter(OutputFile& file) : file_(file) {}

  void write(int64_t offset, const std::byte* data, int64_t count) {
    if (offset != end_ || held_ + count > kMostHeld) finish();
    if (held_ == 0 && (!file_.isBusy() || count > kMostHeld)) return file_.write(offset, data, count);
    std::copy_n(data, count, buffer_.data() + held_);
    held_ += count;
    end_ = offset + count;
    if (!file_.isBusy()) finish();
  }

  void finish() {
    file_.write(end_ - held_, buffer_.data(), held_);
    held_ = 0;
  }

 private:
  static constexpr int64_t kMostHeld = 4 * kWriteChunkBytes;

  OutputFile& file_;
  Scratch buffer_{kMostHeld};
  int64_t held_ = 0;
  int64_t end_ = 0;
};

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path, std::filesystem::path shownAs)
    : shownAs_(std::move(shownAs)), descriptor_(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
  if (!descriptor_) throw systemError(FileAction::Create, shownAs_);
}

OutputFile::OutputFile(const std::filesystem::path& folder)
    : shownAs_(folder / tr("(temporary file; set TMPDIR to move it)")),
      descriptor_(createNamelessFile(folder)),
      isTemporary_(true) {
  if (!descriptor_) throw systemError(FileAction::Create, shownAs_);
}

std::unique_ptr<OutputFile> OutputFile::temporary() {
  // Many systems keep /tmp in memory.
  const char* chosen = std::getenv("TMPDIR");
  const char* usual = ::access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
  return std::unique_ptr<OutputFile>(new OutputFile(chosen && *chosen ? chosen : usual));
}

int64_t OutputFile::size() const {
  return ::lseek(descriptor_.number(), 0, SEEK_END);
}

void OutputFile::read(int64_t offset, int64_t count, std::byte* out) const {
  if (!descriptor_.readAt(offset, count, out)) throw systemError(FileAction::Read, shownAs_, errno == 0 ? EIO : errno);
}

void OutputFile::reserve(int64_t size) {
  if (size == 0 || ::fallocate(descriptor_.number(), 0, 0, size) == 0) return;
  if (errno != EOPNOTSUPP || ::ftruncate(descriptor_.number(), size) != 0)
    throw systemError(FileAction::Write, shownAs_);
}

void OutputFile::write(int64_t offset, const std::byte* data, int64_t count) {
  while (count > 0) {
    ++writers_;
    const ssize_t written = ::pwrite(descriptor_.number(), data, count, offset);
    --writers_;
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) throw systemError(FileAction::Write, shownAs_);
    data += written;
    offset += written;
    count -= written;
  }
}

void OutputFile::write(int64_t offset, std::string_view text) {
  write(offset, reinterpret_cast<const std::byte*>(text.data()), std::ssize(text));
}

void OutputFile::write(int64_t offset, const TensorPtr& tensor, Progress& progress) {
  if (const auto range = tensor->fileRange()) return copy(offset, *range, tensor->bytes(), progress);
  const DType dtype = tensor->dtype();
  // Sub-byte elements can share a byte across the end of a row.
  const bool rowsShareBytes = tensor->rank() > 0 && tensor->shape().back() % info(dtype).blockElements != 0;
  const TensorPtr source = rowsShareBytes ? reshaped(tensor, {tensor->count()}) : tensor;
  const ChunkPlan plan = planForWriting(*source);
  std::atomic<bool> hadGaps = false;
  parallelFor(plan.batchCount(), [&](int64_t batch) {
    PatientWriter writer(*this);
    int64_t start = -1;
    int64_t end = -1;
    int64_t written = 0;
    plan.visitBatch(batch, progress, [&](const Box& box) {
      const Scratch buffer(bytesOf(dtype, box.count()));
      source->read(box, buffer.data());
      forEachRun(box, source->shape(), [&](int64_t first, int64_t position, int64_t length) {
        if (start < 0) start = offset + bytesOf(dtype, first);
        writer.write(offset + bytesOf(dtype, first), buffer.data() + bytesOf(dtype, position), bytesOf(dtype, length));
        end = offset + bytesOf(dtype, first + length);
        written += bytesOf(dtype, length);
      });
    });
    writer.finish();
    // A range with gaps would reach the disk again with each tile that fills them.
    written == end - start ? startFlush(start, written) : hadGaps.store(true);
  });
  if (hadGaps) startFlush(offset, source->bytes());
}

void OutputFile::copy(int64_t offset, FileRange from, int64_t count, Progress& progress) {
  parallelFor((count + kCopyPieceBytes - 1) / kCopyPieceBytes, [&](int64_t piece) {
    const int64_t start = piece * kCopyPieceBytes;
    const int64_t length = std::min(kCopyPieceBytes, count - start);
    copyPiece(offset + start, {from.file, from.offset + start}, length);
    from.file->confirmUnchanged();
    startFlush(offset + start, length);
    progress.advance(length);
  });
}

void OutputFile::copyPiece(int64_t offset, FileRange from, int64_t count) {
  // Faster than copy_file_range, which would hold the output's lock while it waits for the source.
  const Scratch buffer(kWriteChunkBytes);
  for (int64_t done = 0; done < count; done += kWriteChunkBytes) {
    const int64_t length = std::min(kWriteChunkBytes, count - done);
    from.file->read(from.offset + done, length, buffer.data());
    write(offset + done, buffer.data(), length);
  }
}

void OutputFile::startFlush(int64_t offset, int64_t count) {
  constexpr int64_t kPage = 4096;
  if (count < kWriteChunkBytes || isTemporary_) return;
  // The pages at either end are shared with neighbours that may still be written. `finish` reports any error.
  const int64_t first = (offset + kPage - 1) / kPage * kPage;
  ::sync_file_range(descriptor_.number(), first, (offset + count) / kPage * kPage - first, SYNC_FILE_RANGE_WRITE);
  releaseOlderThan({offset, count});
}

void OutputFile::releaseOlderThan(Range flushed) {
  constexpr int64_t kKeptInCache = 256 << 20;
  std::unique_lock lock(flushedMutex_);
  flushed_.push_back(flushed);
  flushedBytes_ += flushed.count;
  while (flushedBytes_ - flushed_.front().count >= kKeptInCache) {
    const Range oldest = flushed_.front();
    flushed_.pop_front();
    flushedBytes_ -= oldest.count;
    lock.unlock();
    // Only advice: pages that have not reached the disk yet stay.
    ::posix_fadvise(descriptor_.number(), oldest.offset, oldest.count, POSIX_FADV_DONTNEED);
    lock.lock();
  }
}

void OutputFile::finish() {
  if (::fsync(descriptor_.number()) != 0) throw systemError(FileAction::Write, shownAs_);
}

}  // namespace weighbridge
