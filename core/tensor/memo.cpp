#include "core/tensor/memo.h"

#include <array>
#include <bit>
#include <mutex>

namespace weighbridge {
namespace {

/// Memos share locks, since one each would add a third to a tensor's size.
std::mutex& lockOf(const Memo* memo) {
  struct alignas(64) Lock {
    std::mutex mutex;
  };
  static std::array<Lock, 61> locks;
  return locks[std::bit_cast<uintptr_t>(memo) % locks.size()].mutex;
}

}  // namespace

std::shared_ptr<const void> Memo::findByType(std::type_index type) const {
  const std::scoped_lock lock(lockOf(this));
  for (const auto& [storedType, result] : results_) {
    if (storedType == type) return result;
  }
  return nullptr;
}

void Memo::storeByType(std::type_index type, std::shared_ptr<const void> result) const {
  const std::scoped_lock lock(lockOf(this));
  for (auto& [storedType, stored] : results_) {
    if (storedType == type) return stored.swap(result);
  }
  results_.emplace_back(type, std::move(result));
}

}  // namespace weighbridge
