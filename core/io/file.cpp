#include "core/io/file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <deque>
#include <mutex>

#include "core/base/text.h"
#include "core/io/descriptor.h"
#include "core/io/system_error.h"

namespace weighbridge {
namespace {

constexpr size_t kMaxOpenFiles = 192;

struct DescriptorPool {
  std::mutex mutex;
  /// Oldest first.
  std::deque<const File*> holders;
};

DescriptorPool& descriptorPool() {
  // Never destroyed, since a File with static storage may outlive it.
  static auto* pool = new DescriptorPool;
  return *pool;
}

}  // namespace

File::File(std::filesystem::path path) : path_(std::move(path)), version_(versionOf(*open())) {
  descriptor();
}

File::~File() {
  const std::scoped_lock lock(descriptorPool().mutex);
  if (pooled_) std::erase(descriptorPool().holders, this);
}

void File::read(int64_t offset, int64_t count, std::byte* out) const {
  if (offset < 0 || count > size() - offset) throw Error("{} is truncated.", inQuotes(path_.string()));
  const auto held = descriptor();
  if (!held->readAt(offset, count, out)) throw errno == 0 ? changed() : systemError(FileAction::Read, path_);
}

void File::confirmUnchanged() const {
  if (versionOf(*descriptor()) != version_) throw changed();
}

std::shared_ptr<const Descriptor> File::descriptor() const {
  DescriptorPool& pool = descriptorPool();
  std::unique_lock lock(pool.mutex);
  if (pooled_) return pooled_;
  lock.unlock();
  auto opened = open();
  if (versionOf(*opened) != version_) throw changed();
  lock.lock();
  if (!pooled_) {
    pooled_ = std::move(opened);
    pool.holders.push_back(this);
  }
  if (pool.holders.size() > kMaxOpenFiles) {
    pool.holders.front()->pooled_.reset();
    pool.holders.pop_front();
  }
  return pooled_;
}

File::Version File::versionOf(const Descriptor& descriptor) const {
  struct stat status{};
  if (::fstat(descriptor.number(), &status) != 0) throw systemError(FileAction::Read, path_);
  if (!S_ISREG(status.st_mode)) throw Error("{} is not a regular file.", inQuotes(path_.string()));
  return {status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

std::shared_ptr<const Descriptor> File::open() const {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const int number = ::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (number < 0) throw systemError(FileAction::Open, path_);
  return std::make_shared<const Descriptor>(number);
}

Error File::changed() const {
  return Error("{} has changed on disk since it was opened. Open it again.", inQuotes(path_.string()));
}

std::string readSmallFile(const std::filesystem::path& path, int64_t limit) {
  const File file(path);
  if (file.size() > limit) {
    throw Error("{} has {}, and the limit for such a file is {}.", inQuotes(path.string()), formatBytes(file.size()),
                formatBytes(limit));
  }
  return file.readString(0, file.size());
}

}  // namespace weighbridge
