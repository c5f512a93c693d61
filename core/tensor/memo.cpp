#include "core/tensor/memo.h"

#include <mutex>

namespace weighbridge {
namespace {

// One lock for all: it is held for a few instructions, and a lock each would double a tensor's size.
std::mutex memoMutex;

}  // namespace

std::shared_ptr<const void> Memo::findByType(std::type_index type) const {
  const std::scoped_lock lock(memoMutex);
  for (const auto& [storedType, result] : results_) {
    if (storedType == type) return result;
  }
  return nullptr;
}

void Memo::storeByType(std::type_index type, std::shared_ptr<const void> result) const {
  const std::scoped_lock lock(memoMutex);
  for (auto& [storedType, stored] : results_) {
    if (storedType == type) return stored.swap(result);
  }
  results_.emplace_back(type, std::move(result));
}

}  // namespace weighbridge
