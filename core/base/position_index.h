#pragma once

#include <bit>
#include <functional>
#include <vector>

namespace weighbridge {

/// A hash table of positions in some list, keyed by what `keyAt(position)` gives. It allocates once, which makes it
/// several times faster than std::unordered_map to build over a million names.
template <class Key>
class PositionIndex {
 public:
  explicit PositionIndex(size_t capacity = 0) : slots_(std::bit_ceil(2 * capacity + 1), -1) {}

  /// Returns the position that already has this key, or else records and returns `position`.
  template <class KeyAt>
  int insert(int position, const KeyAt& keyAt) {
    int& slot = slots_[slotFor(keyAt(position), keyAt)];
    if (slot < 0) slot = position;
    return slot;
  }

  /// -1 if absent.
  template <class KeyAt>
  int find(const Key& key, const KeyAt& keyAt) const {
    return slots_[slotFor(key, keyAt)];
  }

 private:
  template <class KeyAt>
  size_t slotFor(const Key& key, const KeyAt& keyAt) const {
    const size_t mask = slots_.size() - 1;
    // Addresses hash to themselves, so spread them before taking the low bits.
    size_t slot = (std::hash<Key>()(key) * 0x9E3779B97F4A7C15ULL >> 32) & mask;
    while (slots_[slot] >= 0 && keyAt(slots_[slot]) != key) slot = (slot + 1) & mask;
    return slot;
  }

  std::vector<int> slots_;
};

}  // namespace weighbridge
