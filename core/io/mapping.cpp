#include "core/io/mapping.h"

#include <sys/mman.h>
#include <sys/uio.h>

#include <mutex>

#include "core/io/descriptor.h"
#include "core/io/file.h"
#include "core/io/system_error.h"

namespace weighbridge {
namespace {

/// Below this, setting up and tearing down the pages costs more than the copy.
constexpr int64_t kShortestMapped = 2 << 20;
/// A whole number of pages on any system.
constexpr int64_t kAlignment = 64 << 10;

thread_local Mapping* innermostMapping = nullptr;
struct sigaction earlierBusAction;

/// Page faults fetch from a disk or a network in smaller pieces than reads do.
bool isCached(const Descriptor& descriptor, int64_t offset) {
  char byte = 0;
  const iovec target{&byte, 1};
  return ::preadv2(descriptor.number(), &target, 1, offset, RWF_NOWAIT) == 1;
}

}  // namespace

Mapping::Mapping(FileRange range, int64_t count) : file_(*range.file), outer_(innermostMapping) {
  if (count < kShortestMapped || count > file_.size() - range.offset) return;
  const auto descriptor = file_.descriptor();
  if (!isCached(*descriptor, range.offset)) return;
  const int64_t skipped = range.offset % kAlignment;
  const size_t length = skipped + count;
  void* pages = ::mmap(nullptr, length, PROT_READ, MAP_SHARED, descriptor->number(), range.offset - skipped);
  if (pages == MAP_FAILED) return;
  catchBusErrors();
  pages_ = static_cast<std::byte*>(pages);
  length_ = length;
  data_ = pages_ + skipped;
  innermostMapping = this;
}

Mapping::~Mapping() {
  innermostMapping = outer_;
  if (pages_) ::munmap(pages_, length_);
}

void Mapping::confirm() const {
  file_.confirmUnchanged();
  if (hasFailed_) throw systemError(FileAction::Read, file_.path(), EIO);
}

/// Asked anew each time, since a program that uses this library may have set a handler of its own meanwhile.
void Mapping::catchBusErrors() {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  struct sigaction ours{};
  ours.sa_sigaction = onBusError;
  ours.sa_flags = SA_SIGINFO;
  struct sigaction replaced{};
  ::sigaction(SIGBUS, &ours, &replaced);
  if (replaced.sa_sigaction != onBusError) earlierBusAction = replaced;
}

void Mapping::onBusError(int number, siginfo_t* details, void* /*context*/) {
  const bool isFault = details->si_code > 0;
  const auto* address = static_cast<const std::byte*>(details->si_addr);
  for (Mapping* mapping = innermostMapping; isFault && mapping; mapping = mapping->outer_) {
    if (address < mapping->pages_ || address >= mapping->pages_ + mapping->length_) continue;
    mapping->hasFailed_ = 1;
    constexpr int kZeros = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    if (::mmap(mapping->pages_, mapping->length_, PROT_READ, kZeros, -1, 0) != MAP_FAILED) return;
  }
  // Not ours. A fault comes again by itself.
  ::sigaction(number, &earlierBusAction, nullptr);
  if (!isFault) ::raise(number);
}

}  // namespace weighbridge
