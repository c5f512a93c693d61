#include "core/io/unpacked_bytes.h"

#include <cstring>
#include <deque>
#include <mutex>

#include "core/base/scratch.h"
#include "core/io/byte_views.h"
#include "core/io/output_file.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

constexpr int64_t kLargestInMemory = 1 << 20;
constexpr int64_t kUnpackStep = 256 << 10;

/// What has been unpacked so far. One thread extends it while others read.
class Spill {
 public:
  Spill(int64_t size, std::unique_ptr<Unpacker> unpacker) : size_(size), unpacker_(std::move(unpacker)) {
    if (size > kLargestInMemory) {
      file_ = OutputFile::temporary();
    } else {
      memory_ = std::make_unique_for_overwrite<std::byte[]>(size);
    }
  }

  int64_t size() const { return size_; }

  void reach(int64_t end) {
    while (available_ < end) {
      const std::scoped_lock lock(mutex_);
      if (failure_) std::rethrow_exception(failure_);
      if (available_ < end) step();
    }
  }

  void read(int64_t offset, int64_t count, std::byte* out) {
    reach(offset + count);
    file_ ? file_->read(offset, count, out) : void(std::memcpy(out, memory_.get() + offset, count));
  }

 private:
  void step() {
    const int64_t count = std::min(kUnpackStep, size_ - available_);
    try {
      const Scratch buffer(kUnpackStep);
      unpacker_->next(file_ ? buffer.data() : memory_.get() + available_, count);
      if (file_) file_->write(available_, buffer.data(), count);
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
    available_ += count;
    if (available_ == size_) unpacker_.reset();
  }

  int64_t size_;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<std::byte[]> memory_;
  std::atomic<int64_t> available_ = 0;
  std::mutex mutex_;
  std::unique_ptr<Unpacker> unpacker_;
  std::exception_ptr failure_;
};

/// Keeps spills alive between reads, within a budget. It always has room for those that the workers are on.
class RecentSpills {
 public:
  explicit RecentSpills(int64_t budget) : budget_(budget) {}

  void touch(const std::shared_ptr<Spill>& spill) {
    constexpr int64_t kMostSpills = 64;
    // Declared first, so that files are closed after the lock is released.
    std::vector<std::shared_ptr<Spill>> evicted;
    const std::scoped_lock lock(mutex_);
    if (std::erase(spills_, spill) == 0) held_ += spill->size();
    spills_.push_back(spill);
    while (std::ssize(spills_) > (held_ > budget_ ? 2 * workerCount() + 2 : kMostSpills)) {
      held_ -= spills_.front()->size();
      evicted.push_back(std::move(spills_.front()));
      spills_.pop_front();
    }
  }

  void forget(const std::shared_ptr<Spill>& spill) {
    const std::scoped_lock lock(mutex_);
    if (std::erase(spills_, spill) > 0) held_ -= spill->size();
  }

 private:
  int64_t budget_;
  int64_t held_ = 0;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Spill>> spills_;
};

/// A stream of small members must not push out a large one, which would be dear to unpack again.
RecentSpills& recentSpillsOfSize(int64_t size) {
  // Never destroyed, since bytes with static storage may outlive them.
  static auto* inMemory = new RecentSpills(16 << 20);
  static auto* onDisk = new RecentSpills(256 << 20);
  return size > kLargestInMemory ? *onDisk : *inMemory;
}

class UnpackedBytes : public BytesView {
 public:
  UnpackedBytes(BytesPtr packed, int64_t size, std::function<std::unique_ptr<Unpacker>(BytesPtr)> start)
      : BytesView(std::move(packed)), size_(size), start_(std::move(start)) {}
  ~UnpackedBytes() override {
    if (const auto kept = spill_.lock()) recentSpillsOfSize(size_).forget(kept);
  }

  int64_t size() const override { return size_; }
  std::optional<FileRange> fileRange() const override { return std::nullopt; }

  void read(int64_t offset, int64_t count, std::byte* out) const override {
    constexpr int64_t kHeaderBytes = 512;
    checkRange(*this, offset, count);
    if (count == 0) return;
    // Opening reads a header of each member, which is not worth keeping.
    if (offset == 0 && count <= kHeaderBytes) return start_(inner)->next(out, count);
    spill()->read(offset, count, out);
  }

  void verify(Progress& progress) const override {
    inner->verify(progress);
    for (int64_t end = 0; end < size_ && !verified_;) {
      progress.throwIfStopped();
      end = std::min(size_, end + kUnpackStep);
      spill()->reach(end);
    }
    verified_ = true;
  }

 private:
  std::shared_ptr<Spill> spill() const {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Spill> kept = spill_.lock();
    if (!kept) spill_ = kept = std::make_shared<Spill>(size_, start_(inner));
    recentSpillsOfSize(size_).touch(kept);
    return kept;
  }

  int64_t size_;
  std::function<std::unique_ptr<Unpacker>(BytesPtr)> start_;
  mutable std::mutex mutex_;
  mutable std::weak_ptr<Spill> spill_;
  mutable std::atomic<bool> verified_ = false;
};

}  // namespace

BytesPtr unpackedBytes(BytesPtr packed, int64_t size, std::function<std::unique_ptr<Unpacker>(BytesPtr)> start) {
  return std::make_shared<UnpackedBytes>(std::move(packed), size, std::move(start));
}

}  // namespace weighbridge
